package editor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// connect gives each group of cords a bus, and sets the parameters and mappings that use it.
func (b *builder) connect(ctx context.Context) ([]Wire, error) {
	cords, err := b.cords(ctx)
	if err != nil || len(cords) == 0 {
		return nil, err
	}
	free, err := b.freeAux(ctx)
	if err != nil {
		return nil, err
	}
	buses := map[port]int{}
	var wires []Wire
	for _, cord := range cords {
		if _, done := buses[cord.from]; !done {
			group := groupOf(cord.from, cords)
			bus, err := b.busFor(ctx, group, cords, &free)
			if err := b.note(fmt.Sprint("/connections/", cord.connection), err); err != nil {
				return nil, err
			}
			for _, p := range group {
				buses[p] = bus
			}
		}
		wires = append(wires, Wire{From: b.portName(cord.from), To: b.portName(cord.to), Bus: b.buses.Label(buses[cord.from])})
	}
	if len(b.faults) > 0 {
		return nil, b.failure()
	}
	for index, part := range b.parts[b.first:] {
		var writes []Write
		for number, p := range part.slot.parameters {
			bus, connected := buses[port{slot: b.first + index, number: number}]
			if !connected {
				continue
			} else if b.direction(p) != 0 {
				writes = append(writes, Write{Reading: Reading{Parameter: p}, wanted: Setting{Raw: bus}})
				continue
			}
			controls, cv := part.controls[number], CVChange{}
			update(&cv, controls.CV)
			cv.Bus, controls.CV = new(b.buses.Label(bus)), &cv
			part.controls[number] = controls
		}
		if err := b.writeTogether(ctx, part.slot, writes); err != nil {
			return nil, err
		}
	}
	return wires, nil
}

// freeAux returns the aux buses that no slot uses, and that the patch does not name.
func (b *builder) freeAux(ctx context.Context) ([]int, error) {
	routing, err := b.readRouting(ctx)
	named := map[int]bool{}
	for _, link := range b.links {
		named[link.from.bus], named[link.to.bus] = true, true
	}
	for _, part := range b.parts {
		for number := range part.controls {
			named[part.mappedBus(b.buses, number)] = true
		}
	}
	return slices.DeleteFunc(routing.Free(), func(bus int) bool { return bus <= b.buses.Inputs+b.buses.Outputs || named[bus] }), err
}

// mappedBus is the bus that the patch names in a parameter's mapping, or 0.
func (p *part) mappedBus(buses sysex.Buses, number int) (bus int) {
	if cv := p.controls[number].CV; cv != nil && cv.Bus != nil {
		bus, _ = parseBus(buses, *cv.Bus) // It has been checked.
	}
	return bus
}

func groupOf(start port, cords []patchCord) []port {
	group := []port{start}
	for i := 0; i < len(group); i++ {
		for _, c := range cords {
			if c.from == group[i] && !slices.Contains(group, c.to) {
				group = append(group, c.to)
			} else if c.to == group[i] && !slices.Contains(group, c.from) {
				group = append(group, c.from)
			}
		}
	}
	return group
}

// busFor returns the bus that something in the group already has, or a free one.
func (b *builder) busFor(ctx context.Context, group []port, cords []patchCord, free *[]int) (int, error) {
	fixed := map[int]string{}
	for _, p := range group {
		bus, err := b.fixedBus(ctx, p)
		if err != nil {
			return 0, err
		} else if bus != 0 {
			fixed[bus] = b.portName(p)
		}
	}
	if err := b.checkCrosstalk(group, cords); err != nil {
		return 0, err
	}
	switch buses := slices.Sorted(maps.Keys(fixed)); {
	case len(buses) > 1:
		return 0, refuse("%s and %s would have to be one bus, but are %s and %s; put a mixer between them",
			fixed[buses[0]], fixed[buses[1]], b.buses.Label(buses[0]), b.buses.Label(buses[1]))
	case len(buses) == 1:
		return buses[0], nil
	case len(*free) == 0:
		return 0, refuse("all %d aux buses are in use; name a bus for %s in its parameters", b.buses.Aux, b.portName(group[0]))
	}
	bus := (*free)[0]
	*free = (*free)[1:]
	return bus, nil
}

// fixedBus is 0 for a port whose bus may be chosen.
func (b *builder) fixedBus(ctx context.Context, p port) (int, error) {
	if p.bus != 0 {
		return p.bus, nil
	}
	part := b.parts[p.slot]
	parameter, kept := b.parameter(p), p.slot < b.first
	if b.direction(parameter) == 0 {
		return part.mappedBus(b.buses, p.number), nil
	} else if !kept && !part.given[p.number] {
		return 0, nil
	}
	now, err := b.value(ctx, part.slot, parameter)
	if err == nil && kept && now.Raw == 0 {
		err = refuse("%s is not part of the patch and is on no bus; give it one with set_parameter_value first", b.portName(p))
	}
	return now.Raw, err
}

// checkCrosstalk refuses a group in which an input would hear an output that was not connected to it,
// directly or by way of a bus or a slot that works in place.
func (b *builder) checkCrosstalk(group []port, cords []patchCord) error {
	next, inputs := map[port][]port{}, map[port]bool{}
	for _, c := range cords {
		next[c.from], inputs[c.to] = append(next[c.from], c.to), true
	}
	for _, from := range group {
		if from.bus != 0 || next[from] == nil {
			continue
		}
		reached := map[port]bool{}
		for queue := slices.Clone(next[from]); len(queue) > 0; queue = queue[1:] {
			if !reached[queue[0]] {
				reached[queue[0]], queue = true, append(queue, next[queue[0]]...)
			}
		}
		for _, to := range group {
			if inputs[to] && to.bus == 0 && from.slot < to.slot && !reached[to] {
				return refuse("an output has one bus, so %s would also hear %s; put a mixer between them", b.portName(to), b.portName(from))
			}
		}
	}
	return nil
}
