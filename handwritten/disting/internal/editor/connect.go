package editor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Wire is a connection that was made, in the module's own names.
type Wire struct{ From, To, Bus string }

// end is one side of a connection as it was written: a bus, or else a slot and words for one of its parameters.
type end struct {
	bus, slot int
	phrase    string
}

type connection struct {
	from, to end
	// place is that of its text among the patch's connections.
	place int
}

// parseChain reads one connection, or several, as in "Oscillator to Filter to Delay".
func (b *builder) parseChain(text string) ([]connection, error) {
	fields := strings.Fields(strings.NewReplacer("->", " to ", "→", " to ").Replace(text))
	single, err := b.parseConnection(text, fields)
	if err != nil {
		return nil, err
	}
	chain := []connection{single}
	if slices.ContainsFunc(strings.Fields(single.from.phrase+" "+single.to.phrase), isTo) {
		if links := b.splitChain(fields); links != nil {
			chain = links
		}
	}
	for _, c := range chain {
		switch {
		case c.from.bus != 0 && c.to.bus != 0:
			return nil, refuse("%q joins two buses; only a slot can carry a signal from one to another", text)
		case c.to.bus == 0 && c.to.slot < b.first:
			return nil, refuse("%s is not part of the patch, so it is left as it is; connect it with set_parameter_value", b.parts[c.to.slot])
		case c.from.bus == 0 && c.to.bus == 0 && c.from.slot >= c.to.slot:
			return nil, refuse("a slot hears only earlier ones, so put %s before %s in slots", b.parts[c.from.slot], b.parts[c.to.slot])
		}
	}
	return chain, nil
}

func isTo(field string) bool { return strings.EqualFold(field, "to") }

// splitChain returns nil unless each "to" stands between two ends. Words after a slot in the middle name its input.
func (b *builder) splitChain(fields []string) (chain []connection) {
	var from end
	for start, at := 0, 0; at <= len(fields); at++ {
		if at < len(fields) && !isTo(fields[at]) {
			continue
		}
		to, err := b.parseEnd(fields[start:at])
		if err != nil {
			return nil
		} else if start > 0 {
			chain = append(chain, connection{from: from, to: to})
			to.phrase = ""
		}
		from, start = to, at+1
	}
	return chain
}

// parseConnection tries each "to", since a name may hold one, and takes the reading in which names explain the most words.
func (b *builder) parseConnection(text string, fields []string) (c connection, err error) {
	err = refuse(`%q is not a connection; write one as "LFO output to Filter frequency"`, text)
	for at, field := range fields {
		if !isTo(field) {
			continue
		}
		from, fromErr := b.parseEnd(fields[:at])
		to, toErr := b.parseEnd(fields[at+1:])
		if failure := cmp.Or(fromErr, toErr); err != nil || failure == nil && len(from.phrase+to.phrase) < len(c.from.phrase+c.to.phrase) {
			c, err = connection{from: from, to: to}, failure
		}
	}
	return c, err
}

// parseEnd takes the most words that name a slot: by its own name, by its algorithm's, or by some words of either.
func (b *builder) parseEnd(fields []string) (end, error) {
	text := strings.Join(fields, " ")
	if bus, err := parseBus(b.buses, text); err == nil && bus != 0 {
		return end{bus: bus}, nil
	}
	for _, names := range []func(*part, []string) bool{
		func(p *part, name []string) bool { return slices.Equal(splitWords(p.Identity.Name), name) },
		func(p *part, name []string) bool {
			return slices.Equal(splitWords(p.Algorithm), name) || slices.Equal(splitWords(p.algorithm), name)
		},
		func(p *part, name []string) bool { return containsAll(splitWords(p.Identity.Name), name) },
	} {
		for n := len(fields); n > 0; n-- {
			name := splitWords(strings.Join(fields[:n], " "))
			var found []int
			for index, p := range b.parts {
				if len(name) > 0 && names(p, name) {
					found = append(found, index)
				}
			}
			if len(found) == 1 {
				return end{slot: found[0], phrase: strings.Join(fields[n:], " ")}, nil
			} else if len(found) > 1 {
				return end{}, refuse("%q could be any of the slots %v; give each a name of its own", strings.Join(fields[:n], " "), found)
			}
		}
	}
	var names []string
	for _, p := range b.parts {
		names = append(names, p.String())
	}
	return end{}, refuse(`%q does not start with a slot's name (%s), and is not a bus such as "Output 1"`, text, List(names))
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

// port is a parameter of a slot that a bus is given to, or else a bus itself.
type port struct{ bus, slot, number int }

// patchCord joins two ports. Cords that share a port share a bus.
type patchCord struct {
	from, to port
	// connection is its place in the patch.
	connection int
}

// direction says whether a parameter chooses a bus to read or to write. Older firmware does not flag them.
func (b *builder) direction(p *Parameter) int {
	const es5Buses = 2
	switch spare := p.Max - b.buses.Count(); {
	case p.IO != 0:
		return p.IO & (sysex.IOInput | sysex.IOOutput)
	case !p.IsEnum() || spare != 0 && spare != es5Buses:
		return 0
	case strings.Contains(strings.ToLower(p.Name), "out"):
		return sysex.IOOutput
	}
	return sysex.IOInput
}

// ports returns what an end means: one port, or the left and right of a pair.
// A bare "output" is the first, and a bare "input" the first that is not taken.
func (b *builder) ports(ctx context.Context, e end, direction int, taken func(port) bool) ([]port, error) {
	if e.bus != 0 {
		return []port{{bus: e.bus}}, nil
	}
	part := b.parts[e.slot]
	if part.slot == nil {
		part.slot = &slot{Identity: part.Identity, index: e.slot}
		if err := b.describeAnew(ctx, part.slot); err != nil {
			return nil, err
		}
	} else if err := b.describeAll(ctx, part.slot); err != nil {
		return nil, err
	}
	generic := map[int]string{sysex.IOInput: "in", sysex.IOOutput: "out"}[direction]
	bare := e.phrase == "" || squash(e.phrase) == generic
	// Any parameter can be a destination, through a CV mapping.
	eligible := slices.DeleteFunc(slices.Clone(part.slot.parameters), func(p *Parameter) bool {
		own := b.direction(p)
		return p.Name == "" || own != direction && (own != 0 || bare || direction == sysex.IOOutput || p.IO != 0)
	})
	phrase := e.phrase
	if bare {
		phrase = generic + "put"
	}
	found := slices.DeleteFunc(slices.Clone(part.slot.match(phrase)), func(p *Parameter) bool { return !slices.Contains(eligible, p) })
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(eligible), func(p *Parameter) bool { return !bare && !containsAll(splitWords(p.Name), splitWords(phrase)) })
		// "Gate" is the gate input, though there is a gate length too.
		if buses := slices.DeleteFunc(slices.Clone(found), func(p *Parameter) bool { return b.direction(p) == 0 }); len(buses) > 0 {
			found = buses
		}
	}
	if bare && direction == sysex.IOInput {
		found = mainInputs(found)
	} else if bare {
		found = mainOutputs(found)
	}
	if bare && len(found) == 0 {
		return nil, noPort(fmt.Sprintf("%s has no %sput for a signal; name one of its parameters, or leave the connection out", part, generic))
	}
	if len(found) == 0 || len(found) > 1 && !bare {
		var names []string
		if len(found) == 0 {
			found = eligible
		}
		for _, p := range found {
			names = append(names, p.Name)
		}
		return nil, refuse("%q is not exactly one %sput of %s; give one of: %s", phrase, generic, part, List(names))
	}
	at := max(slices.IndexFunc(found, func(p *Parameter) bool { return !taken(port{slot: e.slot, number: p.Number}) }), 0)
	ports := []port{{slot: e.slot, number: found[at].Number}}
	if right := b.rightOf(found[at], eligible); bare && right != nil {
		ports = append(ports, port{slot: e.slot, number: right.Number})
	}
	return ports, nil
}

func (b *builder) rightOf(left *Parameter, among []*Parameter) *Parameter {
	name := slices.DeleteFunc(splitWords(left.Name), func(word string) bool { return word == "mono" })
	at := slices.IndexFunc(name, func(word string) bool { return word == "left" || word == "l" })
	if at < 0 {
		return nil
	}
	name[at] = map[string]string{"left": "right", "l": "r"}[name[at]]
	if at = slices.IndexFunc(among, func(p *Parameter) bool { return slices.Equal(splitWords(p.Name), name) }); at < 0 {
		return nil
	}
	return among[at]
}

func (b *builder) cords(ctx context.Context) (cords []patchCord, err error) {
	taken := func(p port) bool {
		return b.parts[p.slot].given[p.number] || slices.ContainsFunc(cords, func(c patchCord) bool { return c.to == p })
	}
	for _, link := range b.links {
		from, to, err := b.resolve(ctx, link, taken)
		if err == nil {
			from, to = b.pairUp(from, to)
		}
		for side := range min(len(from), len(to)) {
			cords = append(cords, patchCord{from[side], to[side], link.place})
		}
		if err := b.note(fmt.Sprint("/connections/", link.place), err); err != nil {
			return nil, err
		}
	}
	return cords, nil
}

// pairUp decides what happens where only one end is stereo.
func (b *builder) pairUp(from, to []port) (outputs, inputs []port) {
	switch first := to[0]; {
	case len(from) == len(to):
	case len(from) == 1:
		if !slices.Contains(splitWords(b.parameter(first).Name), "mono") {
			from = append(from, from[0])
		}
	case first.bus > b.buses.Inputs && first.bus < b.buses.Inputs+b.buses.Outputs:
		to = append(to, port{bus: first.bus + 1})
	case first.bus == 0 && from[1].slot >= b.first && !b.parts[from[1].slot].given[from[1].number]:
		// Otherwise the right side would stay on its socket, and be heard past the destination.
		to = append(to, first)
	}
	return from, to
}

func (b *builder) parameter(p port) *Parameter { return b.parts[p.slot].slot.parameters[p.number] }

func (b *builder) portName(p port) string {
	if p.bus != 0 {
		return b.buses.Label(p.bus)
	}
	return fmt.Sprintf("%s %s", b.parts[p.slot], b.parameter(p).Name)
}
