package gantt

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// SVG draws a plan, up to the limit on its rows.
func SVG(out io.Writer, plan *outline.Outline) error {
	plan.WarnIf(len(plan.Rows) > gen.LimitChartRows, fmt.Sprintf("the chart has the first %d of %d rows; render_schedule draws any part", gen.LimitChartRows, len(plan.Rows)))
	c, picture := layOut(plan, 0, gen.LimitChartRows, false), &svg{Writer: bufio.NewWriter(out)}
	picture.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" role="img" `+
		`font-family="Helvetica, Arial, sans-serif">`+"\n<title>%s</title>", c.width, c.height, escaped(plan.Name))
	c.draw(picture)
	picture.printf("</svg>")
	return picture.Flush()
}

type svg struct {
	*bufio.Writer
	tip string
}

// printf writes a line. Flush reports a failure.
func (s *svg) printf(format string, args ...any) { _, _ = fmt.Fprintf(s, format+"\n", args...) }

func (s *svg) setTip(tip string) { s.tip = tip }

func (s *svg) polygon(c color.NRGBA, points ...point) {
	if s.tip == "" {
		s.printf(`<path d="%sZ" %s/>`, path(points), paint("fill", c))
	} else {
		s.printf(`<path d="%sZ" %s><title>%s</title></path>`, path(points), paint("fill", c), escaped(s.tip))
	}
}

func (s *svg) line(c color.NRGBA, width float64, points ...point) {
	s.printf(`<path d="%s" fill="none" %s stroke-width="%v"/>`, path(points), paint("stroke", c), width)
}

func (s *svg) text(c color.NRGBA, style textStyle, at point, text string) {
	attributes := paint("fill", c)
	if style.bold {
		attributes += ` font-weight="bold"`
	}
	if style.anchor > 0 {
		attributes += map[float64]string{0.5: ` text-anchor="middle"`, 1: ` text-anchor="end"`}[style.anchor]
	}
	s.printf(`<text x="%s" y="%s" font-size="%v" %s>%s</text>`, coordinate(at.x), coordinate(at.y), style.size, attributes, escaped(text))
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A builder never fails.
	return out.String()
}

func paint(attribute string, c color.NRGBA) string {
	text := fmt.Sprintf(`%s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A < 255 {
		text += fmt.Sprintf(` %s-opacity="%.2f"`, attribute, float64(c.A)/255)
	}
	return text
}

func coordinate(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func path(points []point) string {
	var out strings.Builder
	for i, p := range points {
		switch {
		case i == 0:
			out.WriteString("M" + coordinate(p.x) + " " + coordinate(p.y))
		case p.y == points[i-1].y:
			out.WriteString("H" + coordinate(p.x))
		case p.x == points[i-1].x:
			out.WriteString("V" + coordinate(p.y))
		default:
			out.WriteString("L" + coordinate(p.x) + " " + coordinate(p.y))
		}
	}
	return out.String()
}
