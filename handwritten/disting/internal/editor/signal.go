package editor

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// A module does not say what its inputs and outputs carry. Where a connection names
// only a slot, the words in their names decide which of them a musician would mean.

// noPort is the refusal of a slot that has no input, or no output, for its main signal.
type noPort string

func (n noPort) Error() string { return string(n) }

func (n noPort) Unwrap() error { return refusal(n) }

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(splitWords(name), func(word string) bool { return slices.Contains(words, word) })
}

// signalWords returns the words for the kind of control signal that a parameter carries, if its name says.
func signalWords(p *Parameter) []string {
	for _, kind := range [][]string{{"pitch", "oct"}, {"gate", "trigger", "strum"}} {
		if hasWord(p.Name, kind...) {
			return kind
		}
	}
	return nil
}

// resolve returns the ports at the two ends of a connection.
func (b *builder) resolve(ctx context.Context, link connection, taken func(port) bool) (from, to []port, err error) {
	never := func(port) bool { return false }
	if to, err = b.ports(ctx, link.to, sysex.IOInput, taken); err != nil {
		return nil, nil, err
	}
	if from, err = b.ports(ctx, link.from, sysex.IOOutput, never); errors.As(err, new(noPort)) {
		from, err = b.inPlace(ctx, link.from.slot, to, taken, err)
		return from, to, err
	} else if err != nil || link.from.bus != 0 || link.to.bus != 0 {
		return from, to, err
	}
	if link.from.phrase == "" {
		from = b.prefer(from, sysex.IOOutput, signalWords(b.parameter(to[0])), never)
	}
	if link.to.phrase != "" {
		return from, to, nil
	}
	source := b.parts[link.from.slot]
	if !hasWord(source.algorithm, "lfo", "envelope") {
		return from, b.prefer(to, sysex.IOInput, signalWords(b.parameter(from[0])), taken), nil
	}
	if to = b.prefer(to, sysex.IOInput, []string{"cv"}, taken); !hasWord(b.parameter(to[0]).Name, "cv") {
		b.Warn(`%s goes into %s as a signal. To modulate a parameter, name it, as in "LFO to Filter frequency".`, source, b.portName(to[0]))
	}
	return from, to, nil
}

// prefer gives up the ports that were chosen for one of the same slot that has one of some words, a free one if it can.
func (b *builder) prefer(chosen []port, direction int, words []string, taken func(port) bool) []port {
	var found []port
	for _, p := range b.parts[chosen[0].slot].slot.parameters {
		if b.direction(p) == direction && hasWord(p.Name, words...) {
			found = append(found, port{slot: chosen[0].slot, number: p.Number})
		}
	}
	if len(found) == 0 || slices.Contains(found, chosen[0]) {
		return chosen
	}
	return []port{found[max(slices.IndexFunc(found, func(p port) bool { return !taken(p) }), 0)]}
}

// inPlace returns the connected inputs of a slot with no output, such as a compressor: its signal stays on their buses.
func (b *builder) inPlace(ctx context.Context, index int, to []port, taken func(port) bool, noOutput error) ([]port, error) {
	inputs, err := b.ports(ctx, end{slot: index}, sysex.IOInput, func(p port) bool { return !taken(p) })
	if errors.As(err, new(noPort)) {
		return nil, noOutput
	} else if err != nil {
		return nil, err
	}
	switch inputs = slices.DeleteFunc(inputs, func(p port) bool { return !taken(p) }); {
	case len(inputs) == 0:
		return nil, refuse("%s works in place, on its input's bus; connect something to it first, or name that bus", b.parts[index])
	case len(inputs) > len(to) && to[0].bus == 0:
		return nil, refuse("%s works in place, on two buses, and %s is mono; put a mixer between them", b.parts[index], b.portName(to[0]))
	}
	return inputs, nil
}

// mainOutputs leaves out a meter's output, and those that are off by default if there are others.
func mainOutputs(outputs []*Parameter) []*Parameter {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(p *Parameter) bool { return hasWord(p.Name, "reduction") })
	if on := slices.DeleteFunc(slices.Clone(outputs), func(p *Parameter) bool { return p.Default == 0 }); len(on) > 0 {
		return on
	}
	return outputs
}

// mainInputs leaves out the right sides of pairs, and inputs such as a clock's if there are others.
func mainInputs(inputs []*Parameter) []*Parameter {
	main := slices.DeleteFunc(slices.Clone(inputs), func(p *Parameter) bool {
		return slices.ContainsFunc(splitWords(p.Name), func(word string) bool {
			_, err := strconv.Atoi(word)
			return err != nil && !slices.Contains([]string{"input", "in", "left", "l", "mono", "audio"}, word)
		})
	})
	if len(main) == 0 {
		return inputs[:min(len(inputs), 1)]
	}
	return main
}
