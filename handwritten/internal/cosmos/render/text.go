package render

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var loadFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(goregular.TTF) })

// faces are the sizes of text in one picture.
type faces struct{ small, normal, title font.Face }

func newFaces(width int) (faces, error) {
	parsed, err := loadFont()
	if err != nil {
		return faces{}, fmt.Errorf("reading the font: %w", err)
	}
	var f faces
	zoom := clamp(float64(width)/1200, 0.8, 2)
	for face, points := range map[*font.Face]float64{&f.small: 12, &f.normal: 15, &f.title: 22} {
		if *face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: points * zoom, DPI: 72}); err != nil {
			return faces{}, fmt.Errorf("sizing the font: %w", err)
		}
	}
	return f, nil
}

// nameOf returns the label of an entity: its name, or its id if the font has none of that.
func nameOf(name, id string) string { return cmp.Or(printable(name, 28), printable(id, 28), "?") }

// printable returns one short line, of the characters of text that the font has.
func printable(text string, longest int) string {
	parsed, err := loadFont()
	if err != nil {
		return ""
	}
	var kept []rune
	for _, r := range fmt.Sprintf("%.*s", 4*longest, text) {
		if glyph, err := parsed.GlyphIndex(nil, r); unicode.IsSpace(r) {
			kept = append(kept, ' ')
		} else if err == nil && glyph != 0 && unicode.IsPrint(r) {
			kept = append(kept, r)
		}
	}
	line := []rune(strings.Join(strings.Fields(string(kept)), " "))
	if len(line) > longest {
		return string(line[:longest-1]) + "…"
	}
	return string(line)
}

func measure(face font.Face, text string) image.Point {
	metrics := face.Metrics()
	return image.Pt(font.MeasureString(face, text).Ceil(), (metrics.Ascent + metrics.Descent).Ceil())
}

// fit shortens text to a width in pixels.
func fit(face font.Face, text string, width int) string {
	for runes := []rune(text); len(runes) > 1 && measure(face, text).X > width; {
		runes = runes[:len(runes)-1]
		text = string(runes) + "…"
	}
	return text
}

// text writes a line from its top left corner, with a dark edge that keeps it clear of what lies beneath.
func (c canvas) text(face font.Face, corner image.Point, text string, ink rgb) image.Rectangle {
	write := func(dx, dy int, ink rgb) {
		origin := fixed.P(corner.X+dx, corner.Y+dy+face.Metrics().Ascent.Round())
		(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink.rgba()), Face: face, Dot: origin}).DrawString(text)
	}
	for _, d := range []image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		write(d.X, d.Y, night)
	}
	write(0, 0, ink)
	return image.Rectangle{corner, corner.Add(measure(face, text))}
}

// label is a name for the disc of a radius round a point.
type label struct {
	name, id string
	at       xy
	radius   float64
	face     font.Face
	ink      rgb
	// rank is lower for the labels that matter more.
	rank float64
	// away is the direction in which the label would best lie.
	away xy
	// hollow lets other labels cross the disc.
	hollow bool
	// optional is not missed if there is no room for it.
	optional bool
}

// panel is a canvas whose labels keep out of each other's way.
type panel struct {
	canvas
	faces
	labels []label
	taken  []image.Rectangle
	// headings is the height of those written so far.
	headings int
}

// writeLabels writes those labels that there is room for, and returns how many there was none for.
func (p *panel) writeLabels() (omitted int) {
	slices.SortStableFunc(p.labels, func(a, b label) int { return cmp.Compare(a.rank, b.rank) })
	const pixelsPerLabel, mostTried = 9000, 500
	room := p.Rect.Dx() * p.Rect.Dy() / pixelsPerLabel
	var discs []image.Rectangle
	for _, l := range p.labels[:min(len(p.labels), room)] {
		if r := 0.9 * l.radius; !l.hollow {
			discs = append(discs, image.Rect(int(l.at.x-r), int(l.at.y-r), int(l.at.x+r+1), int(l.at.y+r+1)))
		}
	}
	for i, l := range p.labels {
		if room > 0 && i < mostTried && p.writeLabel(l, discs) {
			room--
		} else if !l.optional {
			omitted++
		}
	}
	return omitted
}

// writeLabel tries each side of the disc, and then further out, with a line back to it.
func (p *panel) writeLabel(l label, discs []image.Rectangle) bool {
	text := nameOf(l.name, l.id)
	size := measure(l.face, text)
	half := xy{float64(size.X) / 2, float64(size.Y) / 2}
	for _, gap := range []float64{4, 1.3 * float64(size.Y), 2.6 * float64(size.Y)} {
		for _, eighths := range []float64{0, 1, -1, 2, -2, 3, -3, 4} {
			direction := polar(1, math.Atan2(l.away.y, l.away.x)+eighths*math.Pi/4)
			anchor := l.at.plus(direction.times(l.radius + gap))
			corner := anchor.plus(xy{half.x * clamp(1.6*direction.x, -1, 1), half.y * clamp(1.6*direction.y, -1, 1)}).minus(half)
			box := image.Rectangle{Max: size}.Add(image.Pt(int(corner.x), int(corner.y)))
			if !box.Inset(-2).In(p.Rect) || slices.ContainsFunc(p.taken, box.Inset(-1).Overlaps) || slices.ContainsFunc(discs, box.Overlaps) {
				continue
			}
			if gap > 4 {
				p.line(l.at.plus(direction.times(l.radius+2)), anchor, l.ink, 0.5)
			}
			p.taken = append(p.taken, p.text(l.face, box.Min, text, l.ink))
			return true
		}
	}
	return false
}

const margin = 10

// heading writes a line in the top left corner, below any that is there.
func (p *panel) heading(face font.Face, text string, ink rgb) {
	box := p.text(face, p.Rect.Min.Add(image.Pt(margin, margin+p.headings)), fit(face, text, p.Rect.Dx()-2*margin), ink)
	p.taken, p.headings = append(p.taken, box), p.headings+box.Dy()
}

// footnote writes a line in the bottom left corner, after a gap.
func (p *panel) footnote(gap int, text string) {
	text = fit(p.small, text, p.Rect.Dx()-2*margin-gap)
	box := p.text(p.small, image.Pt(p.Rect.Min.X+margin+gap, p.Rect.Max.Y-margin-measure(p.small, text).Y), text, muted)
	box.Min.X -= gap
	p.taken = append(p.taken, box)
}

// ruler draws a bar of a round length, given the pixels to a unit.
func (p *panel) ruler(scale float64, note string) {
	units := roundDown(float64(p.Rect.Dx()) / 6 / scale)
	length := int(clamp(units*scale, 1, float64(p.Rect.Dx())))
	x, y := p.Rect.Min.X+margin, p.Rect.Max.Y-margin-measure(p.small, "").Y/2
	p.fill(image.Rect(x, y, x+length, y+1), muted)
	p.fill(image.Rect(x, y-3, x+1, y+4), muted)
	p.fill(image.Rect(x+length, y-3, x+length+1, y+4), muted)
	p.footnote(length+8, fmt.Sprintf("%.4g units%s", units, note))
}

// roundDown returns the largest 1, 2 or 5 times a power of ten that is at most x.
func roundDown(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, digit := range []float64{5, 2} {
		if digit*power <= x {
			return digit * power
		}
	}
	return power
}
