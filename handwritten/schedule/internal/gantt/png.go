package gantt

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

func (s *scene) png() ([]byte, error) {
	canvas := image.NewRGBA(image.Rect(0, 0, int(s.width), int(s.height)))
	var rasterizer vector.Rasterizer
	for _, one := range s.shapes {
		switch {
		case one.text != "":
			at := one.points[0]
			pen := font.Drawer{Dst: canvas, Src: image.NewUniform(one.color), Face: s.face(one.style)}
			pen.Dot = fixed.P(int(math.Round(at.x-one.style.anchor*s.measure(one.style, one.text))), int(math.Round(at.y)))
			pen.DrawString(one.text)
		case one.width > 0:
			for i, to := range one.points[1:] {
				from, half := one.points[i], one.width/2
				left, top, right, bottom := min(from.x, to.x)-half, min(from.y, to.y)-half, max(from.x, to.x)+half, max(from.y, to.y)+half
				fill(canvas, &rasterizer, one.color, []point{{left, top}, {right, top}, {right, bottom}, {left, bottom}})
			}
		default:
			fill(canvas, &rasterizer, one.color, one.points)
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, canvas)
	return out.Bytes(), err
}

// fill works in the polygon's own box, so that a small shape costs little on a large canvas.
func fill(canvas *image.RGBA, rasterizer *vector.Rasterizer, c color.NRGBA, points []point) {
	var box image.Rectangle
	for _, p := range points {
		x, y := int(math.Floor(p.x)), int(math.Floor(p.y))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	if box = box.Intersect(canvas.Bounds()); box.Empty() {
		return
	}
	rasterizer.Reset(box.Dx(), box.Dy())
	for i, p := range points {
		x, y := float32(p.x-float64(box.Min.X)), float32(p.y-float64(box.Min.Y))
		if i == 0 {
			rasterizer.MoveTo(x, y)
		} else {
			rasterizer.LineTo(x, y)
		}
	}
	rasterizer.ClosePath()
	rasterizer.Draw(canvas, box, image.NewUniform(c), image.Point{})
}
