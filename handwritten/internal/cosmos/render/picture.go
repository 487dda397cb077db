package render

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Scale is how distances within a system become pixels.
type Scale string

// The scales. Auto is linear unless that would hide the nearest orbits.
const (
	Auto       Scale = "auto"
	Linear     Scale = "linear"
	Compressed Scale = "compressed"
)

// layout is where the parts of a picture go.
type layout struct {
	whole, header, atlas image.Rectangle
	panels               []image.Rectangle
}

func (s *Scene) layOut(width, headerHeight int) layout {
	l := layout{header: image.Rect(0, 0, width, headerHeight)}
	y := headerHeight
	if s.atlas != nil {
		height := width / 2
		if len(s.panels) == 1 {
			height = width / 3
		}
		l.atlas, y = image.Rect(0, y, width, y+height), y+height
	}
	if n := len(s.panels); n > 0 {
		rows := (n + 3) / 4
		columns := (n + rows - 1) / rows
		height := width/columns + headerHeight
		if n == 1 && s.atlas != nil {
			height = width * 5 / 6
		} else if n == 1 {
			height = width
		}
		for i := range n {
			column, top := i%columns, y+i/columns*height
			l.panels = append(l.panels, image.Rect(column*width/columns, top, (column+1)*width/columns, top+height))
		}
		y += rows * height
	}
	l.whole = image.Rect(0, 0, width, max(y, width/3))
	return l
}

// tally is what a picture does not show as it is.
type tally struct {
	unlabelled, lost int
	// orbits and bands are those over a panel's limits.
	orbits, bands int
	compressed    bool
}

// Draw returns a PNG of a width in pixels, and a caption that says what it shows.
func (s *Scene) Draw(ctx context.Context, width int, scale Scale) (picture []byte, caption string, err error) {
	f, err := newFaces(width)
	if err != nil {
		return nil, "", err
	}
	l := s.layOut(width, measure(f.title, "").Y+measure(f.small, "").Y+2*margin)
	c := canvas{image.NewRGBA(l.whole)}
	c.fill(l.whole, night)
	header := &panel{canvas: c.part(l.header), faces: f}
	header.heading(f.title, printable(s.title, 80), white)
	header.heading(f.small, fmt.Sprintf("%s · time %g · version %d · from above: X right, Z down", words.Count(s.bodies, "body"), s.time, s.version), muted)

	var t tally
	if s.atlas != nil {
		t.unlabelled = drawAtlas(c, l.atlas, f, s.atlas)
	}
	for i, site := range s.panels {
		if err := ctx.Err(); err != nil {
			return nil, "", err
		}
		p := newPanel(c, l.panels[i], f)
		if s.atlas != nil {
			p.heading(f.normal, site.name+" · "+words.Count(site.bodies, "body"), white)
		}
		drawSite(p, site, s.time, scale, &t)
		t.unlabelled += p.writeLabels()
	}
	if s.atlas == nil && len(s.panels) == 0 {
		const empty = "There is nothing to draw yet."
		c.text(f.normal, l.whole.Max.Add(image.Pt(0, l.header.Dy())).Sub(measure(f.normal, empty)).Div(2), empty, muted)
	}
	picture, err = encode(c.RGBA)
	return picture, s.caption(t), err
}

// mostBytes keeps a picture, in base64, under the 1 MB at which some clients refuse a result.
const mostBytes = 700_000

// encode makes a PNG, with fewer shades of each colour if it would be too long.
func encode(picture *image.RGBA) ([]byte, error) {
	for step := uint8(4); ; step *= 2 {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			return nil, fmt.Errorf("encoding the picture: %w", err)
		}
		if encoded.Len() <= mostBytes || step > 32 {
			return encoded.Bytes(), nil
		}
		for i := range picture.Pix {
			if isAlpha := i%4 == 3; !isAlpha {
				picture.Pix[i] = picture.Pix[i]&^(step-1) | step/2
			}
		}
	}
}

// newPanel rules off a part of the picture. It has no background stars, which could be taken for bodies.
func newPanel(c canvas, r image.Rectangle, f faces) *panel {
	c.fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), frame)
	if r.Min.X > 0 {
		c.fill(image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), frame)
	}
	return &panel{canvas: c.part(r.Inset(1)), faces: f}
}

func (s *Scene) caption(t tally) string {
	parts := []string{fmt.Sprintf("%q at time %g, version %d, from above (X right, Z down): %s.", s.title, s.time, s.version, words.Count(s.bodies, "body"))}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	if a := s.atlas; a != nil {
		add(true, "The map has %s, %s, %s and %s.", words.Count(len(a.systems), "system"), words.Count(len(a.groups), "group"),
			words.Count(len(a.rogues), "rogue planet"), words.Count(len(a.nebulae), "nebula"))
		add(max(len(a.drawnGroups()), len(a.nebulae)) > mostClouds, "At most %d groups and as many nebulae are drawn.", mostClouds)
		var ids []string
		for _, site := range s.panels {
			ids = append(ids, fmt.Sprintf("%s (systemId %q)", site.name, site.roots[0].ID))
		}
		add(len(ids) > 0, "The panels below it, largest first: %s.", strings.Join(ids, ", "))
	}
	for _, site := range s.panels {
		add(len(site.roots) > 1, "Ungrouped systems share one origin, as in the editor; a group with a position sets one apart.")
	}
	if len(s.overlaps) > 0 {
		add(true, "Warning: %s.", geometry.Describe(s.overlaps))
	}
	add(t.orbits > 0, "A panel has at most %d orbits, which left out %d.", mostOrbits, t.orbits)
	add(t.bands > 0, "A panel has at most %d belts or disks, which left out %d.", mostBands, t.bands)
	add(t.compressed, "Some distances are compressed or enlarged to stay readable; scale \"linear\" keeps them true.")
	add(s.bodies > 0, "Bodies too small to see, or large enough to hide the rest, are not to scale.")
	add(t.unlabelled > 0, "There was no room for %s; pass a systemId to look closer.", words.Count(t.unlabelled, "label"))
	add(t.lost > 0, "Not drawn, because their positions overflow or lie outside the picture: %s.", words.Count(t.lost, "body"))
	return strings.Join(parts, " ")
}
