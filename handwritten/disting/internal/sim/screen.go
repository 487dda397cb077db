package sim

import (
	"fmt"
	"image"
	"image/color"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// screen draws the preset's name over its first slots, counted from 1 as a module does. The screensaver is black.
func (m *Module) screen() *sysex.Screen {
	const rows, columns, lineHeight, nameWidth, dim = 4, 2, 12, 14, 6
	screen := &sysex.Screen{}
	if !m.awake {
		return screen
	}
	canvas := &image.Gray{Pix: screen[:], Stride: sysex.ScreenWidth, Rect: image.Rect(0, 0, sysex.ScreenWidth, sysex.ScreenHeight)}
	write := func(x, y int, level uint8, text string) {
		pen := font.Drawer{Dst: canvas, Src: image.NewUniform(color.Gray{Y: level}), Face: basicfont.Face7x13, Dot: fixed.P(x, y)}
		pen.DrawString(text)
	}
	write(2, lineHeight-2, sysex.ScreenWhite, m.state.Preset.Name)
	write(sysex.ScreenWidth-65, lineHeight-2, dim, "SIMULATOR")
	for x := range sysex.ScreenWidth {
		canvas.SetGray(x, lineHeight+1, color.Gray{Y: dim})
	}
	slots := m.state.Preset.Slots
	for i, slot := range slots[:min(len(slots), rows*columns)] {
		text := fmt.Sprintf("%d %.*s", i+1, nameWidth, slot.Name)
		if i == rows*columns-1 && len(slots) > rows*columns {
			text = fmt.Sprintf("and %d more", len(slots)-i)
		}
		write(2+i/rows*sysex.ScreenWidth/columns, (i%rows+2)*lineHeight+1, sysex.ScreenWhite, text)
	}
	return screen
}
