package gantt

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"
)

func (s *scene) svg() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" role="img" `+
		`font-family="Helvetica, Arial, sans-serif">`+"\n<title>%s</title>\n", s.width, s.height, escaped(s.title))
	for _, one := range s.shapes {
		switch {
		case one.text != "":
			writeText(&out, one)
		case one.width > 0:
			fmt.Fprintf(&out, `<path d="%s" fill="none" %s stroke-width="%v"/>`, path(one.points), paint("stroke", one.color), one.width)
		case one.tip != "":
			fmt.Fprintf(&out, `<path d="%sZ" %s><title>%s</title></path>`, path(one.points), paint("fill", one.color), escaped(one.tip))
		default:
			fmt.Fprintf(&out, `<path d="%sZ" %s/>`, path(one.points), paint("fill", one.color))
		}
		out.WriteByte('\n')
	}
	return append(out.Bytes(), "</svg>\n"...)
}

func writeText(out *bytes.Buffer, one shape) {
	fmt.Fprintf(out, `<text x="%s" y="%s" font-size="%v" %s`, coordinate(one.points[0].x), coordinate(one.points[0].y), one.style.size, paint("fill", one.color))
	if one.style.bold {
		out.WriteString(` font-weight="bold"`)
	}
	if one.style.anchor > 0 {
		fmt.Fprintf(out, ` text-anchor="%s"`, map[float64]string{0.5: "middle", 1: "end"}[one.style.anchor])
	}
	fmt.Fprintf(out, ">%s</text>", escaped(one.text))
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
