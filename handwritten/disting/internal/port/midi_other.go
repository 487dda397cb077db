//go:build !linux && !darwin && !windows

package port

import (
	"errors"
	"io"
)

// ListMIDI finds nothing on this system.
func (Native) ListMIDI() ([]MIDI, error) { return nil, nil }

// OpenMIDI fails on this system.
func (Native) OpenMIDI(MIDI) (io.ReadWriteCloser, error) {
	return nil, errors.New("USB-MIDI needs Linux, macOS or Windows; use a serial port")
}
