// Package port opens the MIDI byte stream to a module: USB-MIDI through the
// operating system, or DIN MIDI through a serial port. None of it needs cgo.
package port

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Reasons why a port that exists cannot be opened.
var (
	ErrBusy      = errors.New("another program has the port open")
	ErrForbidden = errors.New("permission denied")
)

// MIDI is a USB-MIDI port that has both directions.
type MIDI struct {
	Name string
	// Address tells apart ports of the same name, where the system has such a thing.
	Address string
}

func (m MIDI) String() string {
	if m.Address == "" {
		return m.Name
	}
	return m.Name + " (" + m.Address + ")"
}

// IsDisting reports whether the port is a disting NT's own.
func (m MIDI) IsDisting() bool { return strings.Contains(strings.ToLower(m.Name), "disting nt") }

// System is a computer's ports. Closing a stream interrupts its Read.
type System interface {
	ListMIDI() ([]MIDI, error)
	OpenMIDI(MIDI) (io.ReadWriteCloser, error)
	ListSerial() ([]string, error)
	OpenSerial(path string, baud int) (io.ReadWriteCloser, error)
}

// Native is this computer.
type Native struct{}

// Find returns the port that has that name or address, or else the one whose name contains it, in any case.
func Find(ports []MIDI, name string) (MIDI, error) {
	var exact, partial []MIDI
	for _, p := range ports {
		if strings.EqualFold(p.Name, name) || p.Address == name || p.String() == name {
			exact = append(exact, p)
		} else if strings.Contains(strings.ToLower(p.Name), strings.ToLower(name)) {
			partial = append(partial, p)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return MIDI{}, fmt.Errorf("%q could be any of %s; name one of them in full", name, Join(exact))
	case strings.HasPrefix(name, "/"):
		return MIDI{Name: name}, nil
	case len(ports) == 0:
		return MIDI{}, errors.New("no MIDI port is connected; plug the module in and switch it on")
	default:
		return MIDI{}, fmt.Errorf("no MIDI port is called %q; those connected are %s", name, Join(ports))
	}
}

// Join lists ports for a message.
func Join(ports []MIDI) string {
	names := make([]string, len(ports))
	for i, p := range ports {
		names[i] = p.String()
	}
	return strings.Join(names, ", ")
}
