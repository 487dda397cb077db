package render

import (
	"hash/fnv"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

// xy is a position or an offset in pixels.
type xy struct{ x, y float64 }

func (p xy) plus(q xy) xy       { return xy{p.x + q.x, p.y + q.y} }
func (p xy) minus(q xy) xy      { return xy{p.x - q.x, p.y - q.y} }
func (p xy) times(k float64) xy { return xy{p.x * k, p.y * k} }
func (p xy) length() float64    { return math.Hypot(p.x, p.y) }

func polar(radius, radians float64) xy {
	sin, cos := math.Sincos(radians)
	return xy{radius * cos, radius * sin}
}

// rgb is a colour whose channels run from 0 to 255.
type rgb struct{ r, g, b float64 }

var (
	night = rgb{9, 12, 24}
	frame = rgb{38, 46, 70}
	muted = rgb{140, 152, 178}
	white = rgb{240, 244, 252}
)

func (c rgb) mix(d rgb, t float64) rgb {
	return rgb{c.r + (d.r-c.r)*t, c.g + (d.g-c.g)*t, c.b + (d.b-c.b)*t}
}

// visible lightens a colour that would be lost against the night.
func (c rgb) visible() rgb { return c.mix(white, clamp((110-max(c.r, c.g, c.b))/220, 0, 1)) }

func (c rgb) rgba() color.RGBA { return color.RGBA{uint8(c.r), uint8(c.g), uint8(c.b), 255} }

// parseColor reads #RRGGBB or #RGB, with or without alpha, or a CSS name. Anything else is grey.
func parseColor(text string) rgb {
	text = strings.ToLower(strings.TrimSpace(text))
	if named, ok := colornames.Map[text]; ok {
		return rgb{float64(named.R), float64(named.G), float64(named.B)}
	}
	hex := strings.TrimPrefix(text, "#")
	if len(hex) == 3 || len(hex) == 4 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	if len(hex) == 6 || len(hex) == 8 {
		if n, err := strconv.ParseUint(hex[:6], 16, 32); err == nil {
			return rgb{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)}
		}
	}
	return rgb{176, 176, 176}
}

// clamp bounds x, and takes NaN to low.
func clamp(x, low, high float64) float64 {
	if x > low {
		return min(x, high)
	}
	return low
}

// scatter returns random numbers that are the same in every picture of the same thing.
func scatter(id string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(id)) // A hash's Write never fails.
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

// canvas draws anti-aliased shapes, clipped to one part of a picture.
type canvas struct{ *image.RGBA }

func (c canvas) part(r image.Rectangle) canvas { return canvas{c.SubImage(r).(*image.RGBA)} }

func (c canvas) centre() xy {
	return xy{float64(c.Rect.Min.X+c.Rect.Max.X) / 2, float64(c.Rect.Min.Y+c.Rect.Max.Y) / 2}
}

// holds is false for a point that has overflowed, too.
func (c canvas) holds(p xy) bool {
	return p.x >= float64(c.Rect.Min.X) && p.x < float64(c.Rect.Max.X) && p.y >= float64(c.Rect.Min.Y) && p.y < float64(c.Rect.Max.Y)
}

func (c canvas) blend(x, y int, ink rgb, alpha float64) {
	if !(alpha > 0.002) || !(image.Point{x, y}).In(c.Rect) {
		return
	}
	i := c.PixOffset(x, y)
	pixel := c.Pix[i : i+3 : i+3]
	mixed := rgb{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}.mix(ink, min(alpha, 1))
	pixel[0], pixel[1], pixel[2] = uint8(mixed.r+0.5), uint8(mixed.g+0.5), uint8(mixed.b+0.5)
}

func (c canvas) fill(r image.Rectangle, ink rgb) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c.SetRGBA(x, y, ink.rgba())
		}
	}
}

// shade paints each pixel within radius of a centre, given its offset and distance from there.
func (c canvas) shade(centre xy, radius float64, paint func(offset xy, distance float64) (rgb, float64)) {
	span := func(middle float64, low, high int) (int, int) {
		return int(clamp(middle-radius-1, float64(low), float64(high))), int(clamp(middle+radius+2, float64(low), float64(high)))
	}
	left, right := span(centre.x, c.Rect.Min.X, c.Rect.Max.X)
	top, bottom := span(centre.y, c.Rect.Min.Y, c.Rect.Max.Y)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			offset := xy{float64(x) + 0.5, float64(y) + 0.5}.minus(centre)
			if distance := math.Sqrt(offset.x*offset.x + offset.y*offset.y); distance < radius+0.5 {
				ink, alpha := paint(offset, distance)
				c.blend(x, y, ink, alpha)
			}
		}
	}
}

// inside is how much of a pixel lies within a circle, at a distance from its centre.
func inside(radius, distance float64) float64 { return clamp(radius-distance+0.5, 0, 1) }

func (c canvas) disc(centre xy, radius float64, ink rgb, alpha float64) {
	c.shade(centre, radius, func(_ xy, d float64) (rgb, float64) { return ink, alpha * inside(radius, d) })
}

func (c canvas) glow(centre xy, radius float64, ink rgb, alpha float64) {
	c.shade(centre, radius, func(_ xy, d float64) (rgb, float64) {
		fade := max(0, 1-d/radius)
		return ink, alpha * fade * fade * fade
	})
}

// sphere draws a ball that is lit from a direction, a vector of length 1.
func (c canvas) sphere(centre xy, radius float64, ink rgb, light xy) {
	c.shade(centre, radius, func(offset xy, d float64) (rgb, float64) {
		height := math.Sqrt(max(0, 1-d*d/(radius*radius)))
		lit := 0.6*(offset.x*light.x+offset.y*light.y)/radius + 0.8*height
		return night.mix(ink, clamp(0.4+0.6*lit, 0.22, 1)), inside(radius, d)
	})
}

// dot spreads one pixel's worth of ink over the four pixels round a point.
func (c canvas) dot(p xy, ink rgb, alpha float64) {
	if !c.holds(p) {
		return
	}
	x, fx := math.Modf(p.x + 0.5)
	y, fy := math.Modf(p.y + 0.5)
	c.blend(int(x)-1, int(y)-1, ink, alpha*(1-fx)*(1-fy))
	c.blend(int(x), int(y)-1, ink, alpha*fx*(1-fy))
	c.blend(int(x)-1, int(y), ink, alpha*(1-fx)*fy)
	c.blend(int(x), int(y), ink, alpha*fx*fy)
}

func (c canvas) line(from, to xy, ink rgb, alpha float64) {
	if !c.holds(from) && !c.holds(to) {
		return
	}
	step := to.minus(from)
	length := step.length()
	dots := math.Ceil(clamp(length/0.7, 1, 4000))
	for i := 0.0; i < dots; i++ {
		c.dot(from.plus(step.times(i/dots)), ink, alpha*min(1, length/dots)*1.2)
	}
}

// curve draws a closed curve, whose points are given by a fraction of a turn.
func (c canvas) curve(ink rgb, alpha float64, at func(turn float64) xy) {
	const segments = 240
	from := at(0)
	for i := 1.0; i <= segments; i++ {
		to := at(i / segments)
		c.line(from, to, ink, alpha)
		from = to
	}
}
