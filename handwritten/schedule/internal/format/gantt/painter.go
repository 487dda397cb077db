package gantt

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

type point struct{ x, y float64 }

// painter puts shapes on a picture in order, in pixels from the top left.
type painter interface {
	polygon(paint color.NRGBA, points ...point)
	// line joins points that differ in one coordinate at a time.
	line(paint color.NRGBA, width float64, points ...point)
	text(paint color.NRGBA, style textStyle, baseline point, text string)
	// setTip says what the polygons that follow show on hovering, where the format can.
	setTip(tip string)
}

type textStyle struct {
	size float64
	bold bool
	// anchor is the share of the text that lies left of its point.
	anchor float64
}

func (c *chart) rectangle(paint color.NRGBA, left, top, right, bottom float64) {
	if right > left && bottom > top {
		c.polygon(paint, point{left, top}, point{right, top}, point{right, bottom}, point{left, bottom})
	}
}

// rounded is a rectangle whose corners are cut along an arc.
func (c *chart) rounded(paint color.NRGBA, left, top, right, bottom float64) {
	r := min(3, (right-left)/2, (bottom-top)/4)
	k := 0.3 * r
	c.polygon(paint,
		point{left + r, top}, point{right - r, top}, point{right - k, top + k}, point{right, top + r},
		point{right, bottom - r}, point{right - k, bottom - k}, point{right - r, bottom}, point{left + r, bottom},
		point{left + k, bottom - k}, point{left, bottom - r}, point{left, top + r}, point{left + k, top + k})
}

func (c *chart) diamond(paint color.NRGBA, x, y, radius float64) {
	c.polygon(paint, point{x, y - radius}, point{x + radius, y}, point{x, y + radius}, point{x - radius, y})
}

// write centres text on the height y.
func (c *chart) write(paint color.NRGBA, style textStyle, x, y float64, text string) {
	if text != "" {
		c.text(paint, style, point{x, y + 0.35*style.size}, text)
	}
}

// The fonts are part of the program, so they parse.
var (
	regularFont = sync.OnceValue(func() *opentype.Font { parsed, _ := opentype.Parse(goregular.TTF); return parsed })
	boldFont    = sync.OnceValue(func() *opentype.Font { parsed, _ := opentype.Parse(gobold.TTF); return parsed })
)

// typeface measures text, and keeps the letters that it has drawn for that.
type typeface struct {
	faces  map[textStyle]font.Face
	glyphs map[glyphKey]*glyph
}

type glyphKey struct {
	style textStyle
	char  rune
}

// glyph is a letter as the font draws it at a whole pixel. One that the font lacks is taken to be square.
type glyph struct {
	known   bool
	advance float64
	mask    *image.Alpha
}

func (f *typeface) glyph(style textStyle, char rune) *glyph {
	style.anchor = 0
	if g := f.glyphs[glyphKey{style, char}]; g != nil {
		return g
	}
	if f.faces[style] == nil {
		source := map[bool]func() *opentype.Font{false: regularFont, true: boldFont}[style.bold]
		f.faces[style], _ = opentype.NewFace(source(), &opentype.FaceOptions{Size: style.size, DPI: 72})
	}
	box, mask, corner, advance, known := f.faces[style].Glyph(fixed.Point26_6{}, char)
	g := &glyph{known, style.size, image.NewAlpha(box)}
	if known {
		g.advance = float64(advance) / 64
	}
	if mask != nil {
		draw.Draw(g.mask, box, mask, corner, draw.Src)
	}
	f.glyphs[glyphKey{style, char}] = g
	return g
}

func (f *typeface) measure(style textStyle, text string) (width float64) {
	for _, r := range text {
		width += f.glyph(style, r).advance
	}
	return width
}

// shorten puts text on one line of at most that width.
func (f *typeface) shorten(style textStyle, text string, width float64) string {
	text = strings.Join(strings.FieldsFunc(text[:min(len(text), 2000)], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	used, cut := 0.0, 0
	for at, r := range text {
		if used+style.size <= width {
			cut = at
		}
		if used += f.glyph(style, r).advance; used > width {
			return text[:cut] + "…"
		}
	}
	return text
}

// canDraw reports whether the PNG's font has most of the letters of text.
func (f *typeface) canDraw(text string) bool {
	balance := 0
	for _, r := range text[:min(len(text), 300)] {
		if f.glyph(textStyle{size: 12}, r).known {
			balance++
		} else {
			balance--
		}
	}
	return balance >= 0
}
