package editor

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Routing is the buses that each slot uses.
type Routing struct {
	Buses sysex.Buses
	Slots []SlotRouting
}

// SlotRouting is the buses that one slot uses.
type SlotRouting struct {
	Identity
	sysex.Routing
}

// Routing reads the signal flow, and warns of what looks wrong in it.
func (e *Editor) Routing(ctx context.Context) (Routing, error) {
	routing, err := e.readRouting(ctx)
	if err != nil {
		return routing, err
	}
	for index, s := range routing.Slots {
		e.see(index, s.Identity)
	}
	for bus := range routing.Buses.Count() {
		e.warnOfFaults(routing, bus+1)
	}
	return routing, nil
}

// reviewBuses warns of what looks wrong on the buses that an edit touched. The
// caller is not shown the slots, so one that the panel has changed stays unseen.
func (e *Editor) reviewBuses(ctx context.Context, buses ...int) {
	buses = slices.DeleteFunc(buses, func(bus int) bool { return bus < 1 || bus > e.buses.Count() })
	if len(buses) == 0 {
		return
	}
	routing, err := e.readRouting(ctx)
	if err != nil {
		e.WarnOfUnreadRouting(err)
		return
	}
	for _, bus := range buses {
		e.warnOfFaults(routing, bus)
	}
}

// WarnOfUnreadRouting stands in for an error: an edit that worked must not be reported as one that did not.
func (e *Editor) WarnOfUnreadRouting(err error) {
	e.Warn("The edit was made, but the routing could not be read: %v.", err)
}

func (e *Editor) warnOfFaults(routing Routing, bus int) {
	for _, fault := range routing.faults(bus) {
		e.Warn("%s", fault)
	}
}

func (e *Editor) readRouting(ctx context.Context) (Routing, error) {
	layout, err := e.layout(ctx)
	if err != nil {
		return Routing{}, err
	}
	routing := Routing{Buses: e.buses}
	for index, id := range layout {
		masks, err := ask[sysex.Routing](ctx, e, sysex.AskRouting, index, 0)
		if err != nil {
			return Routing{}, e.explain(ctx, index, err)
		}
		routing.Slots = append(routing.Slots, SlotRouting{Identity: id, Routing: masks})
	}
	return routing, nil
}

// CPU reads the processor load. It is nil if the firmware does not report it.
func (e *Editor) CPU(ctx context.Context, slots int) (*sysex.Load, error) {
	load, ok, err := askOptional[sysex.Load](ctx, e, sysex.AskLoad, 0, 0)
	if !ok {
		e.Warn("The module did not report its CPU load.")
		return nil, err
	}
	load.Slots = load.Slots[:min(slots, len(load.Slots))]
	return &load, nil
}

func (s SlotRouting) reads(bus int) bool {
	return slices.Contains(s.Reads, bus) || slices.Contains(s.MappingReads, bus)
}

func (s SlotRouting) writes(bus int) bool {
	return slices.Contains(s.Writes, bus) || slices.Contains(s.Replaces, bus)
}

// Free returns the outputs and aux buses that no slot uses.
func (r Routing) Free() []int {
	var free []int
	for bus := r.Buses.Inputs + 1; bus <= r.Buses.Count(); bus++ {
		if !slices.ContainsFunc(r.Slots, func(s SlotRouting) bool { return s.reads(bus) || s.writes(bus) }) {
			free = append(free, bus)
		}
	}
	return free
}

// faults follows one bus through the slots. An input bus starts with its socket's signal, and an output ends at one.
func (r Routing) faults(bus int) []string {
	var faults []string
	label := r.Buses.Label(bus)
	name := func(index int) string { return fmt.Sprintf("%d (%s)", index, r.Slots[index].Identity) }
	live, everRead, unread := bus <= r.Buses.Inputs, false, -1
	for index, s := range r.Slots {
		if s.reads(bus) {
			everRead, unread = true, -1
		}
		if s.reads(bus) && !live {
			remedy := "no other slot writes it."
			if later := slices.IndexFunc(r.Slots[index+1:], func(s SlotRouting) bool { return s.writes(bus) }); later >= 0 {
				remedy = fmt.Sprintf("slot %s writes it later, so move that one ahead.", name(index+1+later))
			}
			faults = append(faults, fmt.Sprintf("Slot %s reads %s before anything writes it: %s", name(index), label, remedy))
		}
		if slices.Contains(s.Replaces, bus) && unread >= 0 {
			faults = append(faults, fmt.Sprintf("Slot %s replaces %s, so what slot %s wrote there is lost.", name(index), label, name(unread)))
		}
		if s.writes(bus) {
			live, unread = true, index
		}
	}
	if isAux := bus > r.Buses.Inputs+r.Buses.Outputs; isAux && unread >= 0 && !everRead {
		faults = append(faults, fmt.Sprintf("Slot %s writes %s, which nothing reads.", name(unread), label))
	}
	return faults
}
