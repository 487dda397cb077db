package gantt

import (
	"image"
	"image/color"
	imagedraw "image/draw"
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

// shape is a filled polygon, a line through its points, or text at its one point.
type shape struct {
	points []point
	color  color.NRGBA
	// width is that of a line, and 0 for the others.
	width float64
	text  string
	style textStyle
	// tip is shown on hovering, where the format can.
	tip string
}

type textStyle struct {
	size float64
	bold bool
	// anchor is the share of the text that lies left of its point.
	anchor float64
}

// scene is a picture, painted in order, in pixels from the top left.
type scene struct {
	width, height float64
	title         string
	shapes        []shape
	faces         map[textStyle]font.Face
	glyphs        map[glyphKey]*glyph
}

func (s *scene) polygon(c color.NRGBA, points ...point) {
	s.shapes = append(s.shapes, shape{points: points, color: c})
}

func (s *scene) rectangle(c color.NRGBA, left, top, right, bottom float64) {
	if right > left && bottom > top {
		s.polygon(c, point{left, top}, point{right, top}, point{right, bottom}, point{left, bottom})
	}
}

// rounded is a rectangle whose corners are cut along an arc.
func (s *scene) rounded(c color.NRGBA, left, top, right, bottom float64) {
	r := min(3, (right-left)/2, (bottom-top)/4)
	k := 0.3 * r
	s.polygon(c,
		point{left + r, top}, point{right - r, top}, point{right - k, top + k}, point{right, top + r},
		point{right, bottom - r}, point{right - k, bottom - k}, point{right - r, bottom}, point{left + r, bottom},
		point{left + k, bottom - k}, point{left, bottom - r}, point{left, top + r}, point{left + k, top + k})
}

func (s *scene) diamond(c color.NRGBA, x, y, radius float64) {
	s.polygon(c, point{x, y - radius}, point{x + radius, y}, point{x, y + radius}, point{x - radius, y})
}

// line joins points that differ in one coordinate at a time.
func (s *scene) line(c color.NRGBA, width float64, points ...point) {
	s.shapes = append(s.shapes, shape{points: points, color: c, width: width})
}

// write centres text on the height y.
func (s *scene) write(c color.NRGBA, style textStyle, x, y float64, text string) {
	if text != "" {
		s.shapes = append(s.shapes, shape{points: []point{{x, y + 0.35*style.size}}, color: c, text: text, style: style})
	}
}

// The fonts are part of the program, so they parse.
var (
	regularFont = sync.OnceValue(func() *opentype.Font { parsed, _ := opentype.Parse(goregular.TTF); return parsed })
	boldFont    = sync.OnceValue(func() *opentype.Font { parsed, _ := opentype.Parse(gobold.TTF); return parsed })
)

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

func (s *scene) glyph(style textStyle, char rune) *glyph {
	style.anchor = 0
	if g := s.glyphs[glyphKey{style, char}]; g != nil {
		return g
	}
	if s.faces == nil {
		s.faces, s.glyphs = map[textStyle]font.Face{}, map[glyphKey]*glyph{}
	}
	if s.faces[style] == nil {
		source := map[bool]func() *opentype.Font{false: regularFont, true: boldFont}[style.bold]
		s.faces[style], _ = opentype.NewFace(source(), &opentype.FaceOptions{Size: style.size, DPI: 72})
	}
	box, mask, corner, advance, known := s.faces[style].Glyph(fixed.Point26_6{}, char)
	g := &glyph{known, style.size, image.NewAlpha(box)}
	if known {
		g.advance = float64(advance) / 64
	}
	if mask != nil {
		imagedraw.Draw(g.mask, box, mask, corner, imagedraw.Src)
	}
	s.glyphs[glyphKey{style, char}] = g
	return g
}

func (s *scene) measure(style textStyle, text string) (width float64) {
	for _, r := range text {
		width += s.glyph(style, r).advance
	}
	return width
}

// shorten puts text on one line of at most that width.
func (s *scene) shorten(style textStyle, text string, width float64) string {
	text = strings.Join(strings.FieldsFunc(text[:min(len(text), 2000)], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	used, cut := 0.0, 0
	for at, r := range text {
		if used+style.size <= width {
			cut = at
		}
		if used += s.glyph(style, r).advance; used > width {
			return text[:cut] + "…"
		}
	}
	return text
}

// canDraw reports whether the PNG's font has most of the letters of text.
func (s *scene) canDraw(text string) bool {
	balance := 0
	for _, r := range text[:min(len(text), 300)] {
		if s.glyph(textStyle{size: 12}, r).known {
			balance++
		} else {
			balance--
		}
	}
	return balance >= 0
}
