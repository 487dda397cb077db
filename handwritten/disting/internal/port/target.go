package port

import (
	"fmt"
	"strconv"
	"strings"
)

// DINBaud is the speed of a MIDI cable.
const DINBaud = 31250

// Kind is a way of reaching a module.
type Kind string

// The kinds, as the command line spells them.
const (
	Auto      Kind = "auto"
	Simulator Kind = "sim"
	USB       Kind = "midi"
	Serial    Kind = "serial"
)

// Target is the module that the user asked for.
type Target struct {
	Kind Kind
	// Name is a MIDI port's name or a serial port's path.
	Name string
	Baud int
}

// ParseTarget reads auto, sim, midi:NAME or serial:PATH[@BAUD].
func ParseTarget(text string) (Target, error) {
	kind, name, named := strings.Cut(text, ":")
	target := Target{Kind: Kind(kind), Name: name}
	if target.Kind == Serial {
		target.Baud = DINBaud
		if at := strings.LastIndexByte(name, '@'); at >= 0 {
			baud, err := strconv.ParseInt(name[at+1:], 10, 32)
			if err != nil || baud <= 0 {
				return Target{}, fmt.Errorf("%q is not a speed; give a number of baud, as in serial:%s@%d", name[at+1:], name[:at], DINBaud)
			}
			target.Name, target.Baud = name[:at], int(baud)
		}
	}
	switch target.Kind {
	case Auto, Simulator:
		if !named {
			return target, nil
		}
	case USB, Serial:
		if strings.TrimSpace(target.Name) != "" {
			return target, nil
		}
	}
	return Target{}, fmt.Errorf("%q is not auto, sim, midi:NAME or serial:PATH[@BAUD]", text)
}

func (t Target) String() string {
	if t.Name == "" {
		return string(t.Kind)
	}
	return string(t.Kind) + ":" + t.Name
}
