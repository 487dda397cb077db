package gantt

import (
	"image/color"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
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

func (s *scene) face(style textStyle) font.Face {
	style.anchor = 0
	if s.faces[style] == nil {
		source := regularFont
		if style.bold {
			source = boldFont
		}
		s.faces[style], _ = opentype.NewFace(source(), &opentype.FaceOptions{Size: style.size, DPI: 72})
	}
	return s.faces[style]
}

// advance takes a letter that the font lacks to be square.
func (s *scene) advance(style textStyle, r rune) float64 {
	if width, known := s.face(style).GlyphAdvance(r); known {
		return float64(width) / 64
	}
	return style.size
}

func (s *scene) measure(style textStyle, text string) (width float64) {
	for _, r := range text {
		width += s.advance(style, r)
	}
	return width
}

// shorten puts text on one line of at most that width.
func (s *scene) shorten(style textStyle, text string, width float64) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	used, cut := 0.0, 0
	for at, r := range text {
		if used+style.size <= width {
			cut = at
		}
		if used += s.advance(style, r); used > width {
			return text[:cut] + "…"
		}
	}
	return text
}

// canDraw reports whether the PNG's font has most of the letters of text.
func (s *scene) canDraw(text string) bool {
	balance := 0
	for _, r := range text {
		if _, known := s.face(textStyle{size: 12}).GlyphAdvance(r); known {
			balance++
		} else {
			balance--
		}
	}
	return balance >= 0
}
