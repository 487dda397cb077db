package session

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
)

// portPatience is how long a call waits for another tenon process to leave the port idle.
const portPatience = 15 * time.Second

// hardware is a real module. It holds its record's lock for as long as it holds
// the port, because some systems would let two processes read each other's replies.
type hardware struct {
	config *Config
	// found is the modules that auto saw when it chose the first of them.
	found []port.MIDI

	link *client.Client
	file recordFile
	// unstored stands in for a file that cannot be used, for that cause: it must not stop an edit.
	unstored *record
	cause    error
}

func connected(system port.System) ([]port.MIDI, error) {
	ports, err := system.ListMIDI()
	return slices.DeleteFunc(ports, func(p port.MIDI) bool { return !p.IsDisting() }), err
}

func (h *hardware) String() string {
	if len(h.found) > 0 {
		return h.found[0].Name
	}
	return h.config.Target.String()
}

func (h *hardware) use(ctx context.Context, work func(editor.Call, *record) (effect, error)) error {
	if h.link == nil || h.link.Err() != nil {
		h.drop()
		if err := h.connect(ctx); err != nil {
			h.drop()
			return fmt.Errorf("cannot open %s: %w", h, err)
		}
	}
	r := h.load()
	did, err := work(editor.Call{Link: h.link, Unstored: h.cause}, r)
	if did == changed && h.unstored == nil {
		if err := h.file.save(r); err != nil {
			h.keepInMemory(r, err)
		}
	}
	switch {
	case errors.Is(err, client.ErrGone):
		h.drop()
		return fmt.Errorf("%w. Check the cable of %s; the next call reconnects", err, h)
	case errors.Is(err, client.ErrNoReply):
		h.drop()
		return fmt.Errorf("%w on %s. Check that it is on, that MIDI runs both ways, and that its SysEx ID is %d (--disting-id)", err, h, h.config.ID)
	}
	return err
}

func (h *hardware) load() *record {
	if h.unstored != nil {
		return h.unstored
	}
	r, err := h.file.load()
	if err != nil {
		r = &record{}
		h.keepInMemory(r, err)
	}
	return r
}

func (h *hardware) keepInMemory(r *record, cause error) {
	h.config.Logger.Warn("the disting NT's undo history will last only as long as this process", "error", cause)
	h.unstored, h.cause = r, cause
}

func (h *hardware) connect(ctx context.Context) error {
	name, open, err := h.locate()
	if err != nil {
		return err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", name, h.config.ID))
	h.file.path = filepath.Join(h.config.dir(), fmt.Sprintf("module-%x.json", key[:8]))
	if err := h.file.lock(ctx, portPatience); errors.Is(err, errTaken) || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	} else if err != nil && h.unstored == nil {
		h.keepInMemory(h.load(), err)
	}
	// Another program may be about to leave the port, as this one does.
	stream, err := open()
	for deadline := time.Now().Add(h.config.Idle * 5 / 4); errors.Is(err, port.ErrBusy) && time.Now().Before(deadline); {
		if err = client.Pause(ctx, h.config.Idle/20); err == nil {
			stream, err = open()
		}
	}
	if err != nil {
		return h.withRemedy(err)
	}
	h.link = client.New(stream, h.config.ID)
	return nil
}

// locate finds the port anew, since its address may change when it is plugged in again.
func (h *hardware) locate() (name string, open func() (io.ReadWriteCloser, error), err error) {
	system, target := h.config.System, h.config.Target
	if target.Kind == port.Serial {
		return target.Name, func() (io.ReadWriteCloser, error) { return system.OpenSerial(target.Name, target.Baud) }, nil
	}
	var midi port.MIDI
	if target.Kind == port.Auto {
		midi, err = h.findAgain()
	} else {
		var ports []port.MIDI
		if ports, err = system.ListMIDI(); err == nil {
			midi, err = port.Find(ports, target.Name)
		}
	}
	return midi.Name, func() (io.ReadWriteCloser, error) { return system.OpenMIDI(midi) }, err
}

// findAgain never takes another of several modules for the one that was chosen.
func (h *hardware) findAgain() (port.MIDI, error) {
	now, err := connected(h.config.System)
	switch {
	case err != nil:
		return port.MIDI{}, err
	case slices.Contains(now, h.found[0]):
		return h.found[0], nil
	case len(now) == 1 && len(h.found) == 1:
		return now[0], nil
	}
	return port.MIDI{}, errors.New("it is no longer connected; plug it in and call again")
}

func (h *hardware) withRemedy(err error) error {
	switch {
	case errors.Is(err, port.ErrBusy):
		return fmt.Errorf("it is busy: %w; close the editor, browser tab or DAW that is using it", err)
	case !errors.Is(err, port.ErrForbidden) || runtime.GOOS != "linux":
		return err
	case h.config.Target.Kind == port.Serial:
		return fmt.Errorf("%w; add yourself to the port's group (often dialout) and log in again", err)
	default:
		return fmt.Errorf("%w; add yourself to the audio group and log in again", err)
	}
}

// drop releases a port that has failed, and so may well fail to close.
func (h *hardware) drop() {
	if err := h.release(); err != nil {
		h.config.Logger.Debug("closing the disting NT's port", "error", err)
	}
}

func (h *hardware) release() (err error) {
	if h.link != nil {
		err, h.link = h.link.Close(), nil
	}
	return errors.Join(err, h.file.unlock())
}
