package port

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// endpoint is one direction of a port, on a system that lists the two apart.
type endpoint struct {
	name   string
	handle uint32
}

// duplex is an input and the output that goes with it.
type duplex struct {
	MIDI
	in, out uint32
}

// pair joins inputs and outputs of the same name, in order. Ports that share a name are numbered.
func pair(inputs, outputs []endpoint) []duplex {
	// Drivers may put the direction in the name: "disting NT MIDI IN", "MIDIOUT2 (disting NT)".
	undirected := strings.NewReplacer("midi in", "midi", "midi out", "midi", "midiin", "midi", "midiout", "midi")
	key := func(e endpoint) string {
		name := undirected.Replace(strings.ToLower(e.name))
		return strings.TrimSuffix(strings.TrimSuffix(name, " in"), " out")
	}
	outputs = slices.Clone(outputs)
	seen := map[string]int{}
	var pairs []duplex
	for _, in := range inputs {
		at := slices.IndexFunc(outputs, func(out endpoint) bool { return key(out) == key(in) })
		if at < 0 {
			continue
		}
		d := duplex{MIDI: MIDI{Name: in.name}, in: in.handle, out: outputs[at].handle}
		if seen[in.name]++; seen[in.name] > 1 {
			d.Name += " #" + strconv.Itoa(seen[in.name])
		}
		pairs = append(pairs, d)
		outputs = slices.Delete(outputs, at, at+1)
	}
	return pairs
}

func portsOf(pairs []duplex) []MIDI {
	ports := make([]MIDI, len(pairs))
	for i, d := range pairs {
		ports[i] = d.MIDI
	}
	return ports
}

func findPair(pairs []duplex, m MIDI) (duplex, error) {
	at := slices.IndexFunc(pairs, func(d duplex) bool { return d.MIDI == m })
	if at < 0 {
		return duplex{}, errors.New("the port is not connected")
	}
	return pairs[at], nil
}
