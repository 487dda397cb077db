package gantt

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/vector"

	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// shades is how many degrees of cover a pixel at an edge can have.
const shades = 6

// canvas paints on a palette, which makes a PNG several times faster and smaller than true colour does.
type canvas struct {
	*image.Paletted
	*typeface
	// mixes has for each paint what it makes of each entry of the palette, plus one; 0 if that is not yet known.
	mixes      map[color.NRGBA]*[shades + 1][256]uint16
	rasterizer vector.Rasterizer
}

// maxPNGBytes keeps a result under 1 MB in base64, past which clients refuse it.
const maxPNGBytes = 700_000

// PNG draws count rows of a plan from the first, or fewer if the picture would be too large, and says how many.
func PNG(plan *outline.Outline, first, count int) (picture []byte, drawn int, err error) {
	// The main colours come first, so that they are exact however full the palette gets.
	palette := color.Palette{paper, ink, muted, normal, critical, done, heading, load, overload, agreed, setup}
	c := layOut(plan, first, count, true)
	pixels := image.NewPaletted(image.Rect(0, 0, int(c.width), int(c.height)), palette)
	c.draw(&canvas{Paletted: pixels, typeface: c.typeface, mixes: map[color.NRGBA]*[shades + 1][256]uint16{}})
	var out bytes.Buffer
	if err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, pixels); out.Len() > maxPNGBytes && len(c.rows) > 1 {
		return PNG(plan, first, len(c.rows)/2)
	}
	return out.Bytes(), len(c.rows), err
}

func (*canvas) setTip(string) {}

func (c *canvas) text(paint color.NRGBA, style textStyle, at point, text string) {
	at.x -= style.anchor * c.measure(style, text)
	for _, char := range text {
		g := c.glyph(style, char)
		c.paint(paint, g.mask.Rect.Add(pixel(at.x, at.y)), g.mask)
		at.x += g.advance
	}
}

func (c *canvas) line(paint color.NRGBA, width float64, points ...point) {
	for i, to := range points[1:] {
		from, half := points[i], width/2
		c.paint(paint, image.Rectangle{pixel(min(from.x, to.x)-half, min(from.y, to.y)-half), pixel(max(from.x, to.x)+half, max(from.y, to.y)+half)}, nil)
	}
}

func pixel(x, y float64) image.Point { return image.Pt(int(math.Round(x)), int(math.Round(y))) }

// polygon works in its own box, so that a small shape costs little on a large canvas. A rectangle keeps to whole pixels.
func (c *canvas) polygon(paint color.NRGBA, points ...point) {
	if p := points; len(p) == 4 && p[0].y == p[1].y && p[1].x == p[2].x {
		c.paint(paint, image.Rectangle{pixel(p[0].x, p[0].y), pixel(p[2].x, p[2].y)}, nil)
		return
	}
	var box image.Rectangle
	for _, p := range points {
		x, y := int(math.Floor(p.x)), int(math.Floor(p.y))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	c.rasterizer.Reset(box.Dx(), box.Dy())
	pen := c.rasterizer.MoveTo
	for _, p := range points {
		pen(float32(p.x-float64(box.Min.X)), float32(p.y-float64(box.Min.Y)))
		pen = c.rasterizer.LineTo
	}
	c.rasterizer.ClosePath()
	mask := image.NewAlpha(c.rasterizer.Bounds())
	c.rasterizer.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	c.paint(paint, box, mask)
}

// paint covers a box, wholly or as a mask of its size says.
func (c *canvas) paint(paint color.NRGBA, box image.Rectangle, mask *image.Alpha) {
	if c.mixes[paint] == nil {
		c.mixes[paint] = &[shades + 1][256]uint16{}
	}
	mixes, seen := c.mixes[paint], box.Intersect(c.Rect)
	for y := seen.Min.Y; y < seen.Max.Y; y++ {
		row := c.Pix[c.PixOffset(seen.Min.X, y):][:seen.Dx()]
		for x, under := range row {
			shade := shades
			if mask != nil {
				shade = (int(mask.Pix[(y-box.Min.Y)*mask.Stride+seen.Min.X-box.Min.X+x])*shades + 127) / 255
			}
			if mixes[shade][under] == 0 {
				mixes[shade][under] = uint16(c.mix(paint, shade, under)) + 1
			}
			row[x] = uint8(mixes[shade][under] - 1)
		}
	}
}

// mix returns the entry for some paint over another entry. It adds one unless there is nearly the same, or no room.
func (c *canvas) mix(paint color.NRGBA, shade int, entry uint8) int {
	under, share := c.Palette[entry].(color.NRGBA), float64(paint.A)/255*float64(shade)/shades
	blend := func(a, b uint8) uint8 { return uint8(math.Round(float64(a)*share + float64(b)*(1-share))) }
	mixed := color.NRGBA{blend(paint.R, under.R), blend(paint.G, under.G), blend(paint.B, under.B), 255}
	nearest := c.Palette.Index(mixed)
	near := c.Palette[nearest].(color.NRGBA)
	distance := math.Abs(float64(near.R)-float64(mixed.R)) + math.Abs(float64(near.G)-float64(mixed.G)) + math.Abs(float64(near.B)-float64(mixed.B))
	if len(c.Palette) == 256 || distance <= float64(2+4*(shades-shade)) {
		return nearest
	}
	c.Palette = append(c.Palette, mixed)
	return len(c.Palette) - 1
}
