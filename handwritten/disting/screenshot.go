package disting

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"math"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

func (h handler) GetModuleScreenshot(ctx context.Context, in api.GetModuleScreenshotInput) ([]runtime.Content, error) {
	return run(ctx, h, func(c session.Call) ([]runtime.Content, error) {
		screen, err := c.Screen(ctx)
		if err != nil {
			return nil, err
		}
		var picture bytes.Buffer
		if err := png.Encode(&picture, enlarge(screen, int(in.ScaleOrDefault()))); err != nil {
			return nil, err
		}
		outcome := api.Outcome{Message: "The module's screen. It counts slots from 1.", Simulated: ifTrue(c.Simulated), Warnings: c.Warnings()}
		caption, err := codec.Marshal(&outcome, api.EncodeOutcome)
		return []runtime.Content{runtime.Text(caption), runtime.Image{MIMEType: "image/png", Data: picture.Bytes()}}, err
	})
}

// enlarge applies the gamma that makes the dim levels look as they do on the module.
func enlarge(screen *sysex.Screen, scale int) *image.Gray {
	const gamma = 0.45
	var greys [sysex.ScreenWhite + 1]uint8
	for level := range greys {
		greys[level] = uint8(math.Round(math.MaxUint8 * math.Pow(float64(level)/sysex.ScreenWhite, gamma)))
	}
	picture := image.NewGray(image.Rect(0, 0, sysex.ScreenWidth*scale, sysex.ScreenHeight*scale))
	for at := range picture.Pix {
		x, y := at%picture.Stride/scale, at/picture.Stride/scale
		picture.Pix[at] = greys[min(screen[y*sysex.ScreenWidth+x], sysex.ScreenWhite)]
	}
	return picture
}
