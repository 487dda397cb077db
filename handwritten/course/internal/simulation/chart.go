package simulation

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	chartWidth, plotLeft, plotRight = 960, 190, 935
	rowHeight, loadHeight, mostRows = 22, 180, 40
)

var (
	ink    = color.Gray{0x22}
	faint  = color.Gray{0xe0}
	blue   = color.RGBA{0x1f, 0x6f, 0xb5, 0xff}
	pale   = color.RGBA{0xc6, 0xdd, 0xf0, 0xff}
	green  = color.RGBA{0x6c, 0xc0, 0x8b, 0xff}
	orange = color.RGBA{0xe6, 0x7e, 0x22, 0xff}
)

type chart struct {
	*image.RGBA
	face font.Face
	days int64
}

type legendKey struct {
	label  string
	colour color.Color
}

// Chart draws a report as a PNG: when each tag opens and is met, and the daily load.
func Chart(out *spec.SimulateLearnersOutput) ([]byte, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13, DPI: 72})
	if err != nil {
		return nil, err
	}
	tags := out.Tags[:min(len(out.Tags), mostRows)]
	loadTop := 84 + rowHeight*len(tags)
	c := chart{image.NewRGBA(image.Rect(0, 0, chartWidth, loadTop+loadHeight+36)), face, int64(len(out.Daily))}
	c.fill(c.Rect, color.White)
	title, keys := "The median pupil", []legendKey{{"locked", faint}, {"shown while locked", orange}, {"open", pale}, {"open and met", blue}}
	if len(tags) < len(out.Tags) {
		title = fmt.Sprintf("%d of %d tags", len(tags), len(out.Tags))
	}
	if out.Draft != nil {
		keys = append(keys, legendKey{"first met without the draft", ink})
	}
	c.legend(24, title, keys)
	for i, tag := range tags {
		c.tagRow(38+rowHeight*i, tag)
	}
	c.legend(loadTop-16, "Cards a day", []legendKey{{"new", blue}, {"reviews", green}, {"overdue after the session", orange}})
	c.load(loadTop, out.Daily)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, c.RGBA)
	return encoded.Bytes(), err
}

// x is where a day starts. No day is the end of the term.
func (c chart) x(day *int64) int {
	return plotLeft + int((codec.Or(day, c.days+1)-1)*(plotRight-plotLeft)/c.days)
}

func (c chart) fill(area image.Rectangle, colour color.Color) {
	draw.Draw(c.RGBA, area, image.NewUniform(colour), image.Point{}, draw.Src)
}

func (c chart) width(text string) int { return font.MeasureString(c.face, text).Ceil() }

func (c chart) write(x, baseline int, text string) {
	(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: c.face, Dot: fixed.P(x, baseline)}).DrawString(text)
}

// label writes text at the left of the plot.
func (c chart) label(baseline int, text string) {
	for length := 40; c.width(text) > plotLeft-16; length-- {
		text = words.Excerpt(text, length)
	}
	c.write(plotLeft-10-c.width(text), baseline, text)
}

func (c chart) legend(baseline int, title string, keys []legendKey) {
	c.write(10, baseline, title)
	x := plotLeft
	for _, key := range keys {
		c.fill(image.Rect(x, baseline-10, x+11, baseline+1), key.colour)
		c.write(x+16, baseline, key.label)
		x += 36 + c.width(key.label)
	}
}

func (c chart) tagRow(top int, tag spec.TagProgress) {
	c.label(top+12, tag.Name)
	bar := func(from, to int, colour color.Color) { c.fill(image.Rect(from, top, max(from, to), top+15), colour) }
	seen, open := c.x(tag.FirstSeenDay), c.x(tag.UnlockedDay)
	bar(plotLeft, open, faint)
	bar(open, plotRight, pale)
	bar(max(open, seen), plotRight, blue)
	if compareDays(tag.FirstSeenDay, tag.FirstSeenUnlockedDay) < 0 {
		bar(seen, c.x(tag.FirstSeenUnlockedDay), orange)
	}
	if tag.Without != nil && tag.Without.FirstSeenDay != nil {
		x := c.x(tag.Without.FirstSeenDay)
		c.fill(image.Rect(x, top-2, x+3, top+17), ink)
	}
}

// tickStep returns 1, 2 or 5 times a power of ten, the least that divides the span into at most that many parts.
func tickStep(span, parts float64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, digit := range []int64{1, 2, 5} {
			if float64(digit*power)*parts >= span {
				return digit * power
			}
		}
	}
}

func (c chart) load(top int, daily []spec.DailyLoad) {
	highest := 1.0
	for _, day := range daily {
		highest = max(highest, day.NewCards+day.Reviews, day.Overdue)
	}
	step := tickStep(highest, 5)
	highest = float64(step) * math.Ceil(highest/float64(step))
	y := func(cards float64) int { return top + loadHeight - int(math.Round(cards/highest*loadHeight)) }
	for cards := int64(0); float64(cards) <= highest; cards += step {
		c.fill(image.Rect(plotLeft, y(float64(cards)), plotRight, y(float64(cards))+1), faint)
		c.label(y(float64(cards))+5, fmt.Sprint(cards))
	}
	c.label(y(0)+22, "day")
	for _, day := range daily {
		left, right := c.x(&day.Day), c.x(new(day.Day+1))
		if right-left > 4 {
			right--
		}
		c.fill(image.Rect(left, y(day.NewCards), right, y(0)), blue)
		c.fill(image.Rect(left, y(day.NewCards+day.Reviews), right, y(day.NewCards)), green)
		if day.Overdue > 0 {
			c.fill(image.Rect(left, y(day.Overdue)-1, right, y(day.Overdue)+1), orange)
		}
		if number := fmt.Sprint(day.Day); day.Day == 1 || day.Day%tickStep(float64(c.days), 15) == 0 {
			c.write((left+right-c.width(number))/2, y(0)+22, number)
		}
	}
}
