package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Identity tells one slot's algorithm from another's, as far as a module allows.
type Identity struct {
	GUID string `json:"guid"`
	Name string `json:"name"`
	// Specifications is empty if there are none, or the firmware does not report them.
	Specifications []int `json:"specifications,omitempty"`
}

func (id Identity) same(other Identity) bool {
	return id.GUID == other.GUID && id.Name == other.Name &&
		(len(id.Specifications) == 0 || len(other.Specifications) == 0 || slices.Equal(id.Specifications, other.Specifications))
}

func (id Identity) String() string {
	if id.Name == "" {
		return fmt.Sprintf("%q", id.GUID)
	}
	return id.Name
}

// scripted reports whether this is a script or a plug-in, whose parameters can change while it runs.
func (id Identity) scripted() bool {
	return strings.HasPrefix(id.GUID, "lua") || id.IsPlugin()
}

// IsPlugin goes by the guid: only a plug-in's has a capital.
func (id Identity) IsPlugin() bool { return strings.ContainsFunc(id.GUID, unicode.IsUpper) }

// slot is the cache of one slot.
type slot struct {
	Identity
	index int
	// parameters has an entry for each number, nil until it is asked for.
	parameters []*Parameter
	// emptied is the call during which parameters was last emptied.
	emptied int
	// choices are the values that the file choosers had at the last reading of the whole slot.
	choices map[int]int
	// told is the name that the caller was last given for each number. It outlives
	// the cache, which is also refreshed by calls that show the caller little of it.
	told map[int]string
	// values are those that the caller last saw or set. They are never reported, and serve only to tell [Duplicates] apart.
	values []int
}

// tell notes that the caller is given p's number and name, and reports whether that number had another name.
func (s *slot) tell(p *Parameter) (renamed bool) {
	was, known := s.told[p.Number]
	s.told[p.Number] = p.Name
	return known && was != p.Name
}

func (s *slot) forget(count int) { s.parameters, s.choices = make([]*Parameter, count), nil }

func (e *Editor) empty(s *slot, count int) {
	s.forget(count)
	s.emptied = e.calls
}

// errChanged marks an edit that was stopped because the module is not as it was.
var errChanged = errors.New("changed on the module")

func (e *Editor) slotCount(ctx context.Context) (int, error) {
	count, err := ask[sysex.SlotCount](ctx, e, sysex.AskSlotCount, 0, 0)
	if e.buses = count.Buses; e.buses.Count() == 0 {
		e.buses = sysex.BusesOf(e.firmware)
	}
	return count.Slots, err
}

// checkIndex comes before any query about a slot, since a module may ignore one about a slot that it lacks.
func checkIndex(index, count int) error {
	switch {
	case count == 0:
		return fmt.Errorf("there is no slot %d: the preset is empty; add_algorithm fills a slot", index)
	case index >= count:
		return fmt.Errorf("there is no slot %d: the preset has %s, so slot_index is 0 to %d", index, words.Count(count, "slot"), count-1)
	}
	return nil
}

func (e *Editor) identify(ctx context.Context, index int) (Identity, error) {
	id, err := e.askSlot(ctx, index)
	return id, e.explain(ctx, index, err)
}

// askSlot calls a slot that has no name of its own by its algorithm's.
func (e *Editor) askSlot(ctx context.Context, index int) (Identity, error) {
	reply, err := ask[sysex.Slot](ctx, e, sysex.AskSlot, index, 0)
	if err != nil || reply.Name != "" {
		return Identity(reply), err
	}
	if indexOfGUID(e.library, reply.GUID) < 0 {
		_, err = e.loadLibrary(ctx)
	}
	if entry := indexOfGUID(e.library, reply.GUID); entry >= 0 {
		reply.Name = e.library[entry].Name
	}
	return Identity(reply), err
}

// layout returns what each slot holds.
func (e *Editor) layout(ctx context.Context) ([]Identity, error) {
	count, err := e.slotCount(ctx)
	layout := make([]Identity, count)
	for index := 0; index < count && err == nil; index++ {
		layout[index], err = e.identify(ctx, index)
	}
	return layout, err
}

func sameLayout(a, b []Identity) bool { return slices.EqualFunc(a, b, Identity.same) }

// see notes that a slot holds id, and returns its cache: a new one if it held something else.
func (e *Editor) see(index int, id Identity) *slot {
	s := e.slots[index]
	if s == nil {
		s = &slot{Identity: id, told: map[int]string{}}
	} else if !s.same(id) {
		s = &slot{Identity: id, told: s.told}
	}
	e.slots[index] = s
	if s.index = index; len(id.Specifications) > 0 {
		s.Specifications = id.Specifications
	}
	return s
}

// renumber moves the caches along with their slots. A negative place drops one.
func (e *Editor) renumber(place func(index int) int) {
	moved := make(map[int]*slot, len(e.slots))
	for index, s := range e.slots {
		if s.index = place(index); s.index >= 0 {
			moved[s.index] = s
		}
	}
	e.slots = moved
}

// open returns a slot as it is now, and a copy of it as the caller last saw it, or nil.
func (e *Editor) open(ctx context.Context, index int) (now, seen *slot, err error) {
	slots, err := e.slotCount(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := checkIndex(index, slots); err != nil {
		return nil, nil, err
	}
	id, err := e.identify(ctx, index)
	if err != nil {
		return nil, nil, err
	}
	if cached := e.slots[index]; cached != nil {
		seen = new(*cached)
	}
	now = e.see(index, id)
	return now, seen, e.recount(ctx, now, id)
}

// openNoting is open for a caller that goes on if the slot has changed, and says so.
func (e *Editor) openNoting(ctx context.Context, index int) (now, seen *slot, err error) {
	now, seen, err = e.open(ctx, index)
	if err == nil && seen != nil && !seen.same(now.Identity) {
		e.Warn("Slot %d has changed on the module since it was last read: it held %s, and now holds %s.", index, seen, now)
	}
	return now, seen, err
}

// openToWrite also starts the record of an edit within the slot. It refuses
// if the algorithm that the caller last saw there has moved, and the write may be meant for it.
func (e *Editor) openToWrite(ctx context.Context, index int, selectors ...Selector) (now, seen *slot, edit Edit, err error) {
	if edit.Preset, err = e.presetName(ctx); err != nil {
		return nil, nil, edit, err
	}
	if now, seen, err = e.openNoting(ctx, index); err != nil {
		return nil, nil, edit, err
	}
	layout, err := e.layout(ctx)
	if err != nil {
		return nil, nil, edit, err
	}
	if seen != nil && !seen.same(now.Identity) && slices.ContainsFunc(selectors, seen.mayHave) {
		if at := slices.IndexFunc(layout, seen.same); at >= 0 {
			// Forgetting the numbers lets the repeated call through.
			clear(now.told)
			return nil, nil, edit, refuse("Slot %d has changed on the module since it was last read: it now holds %s, and %s is in slot %d. "+
				"Nothing was written. Give slot_index %d for %s, or repeat the call for %s", index, now, seen, at, at, seen, now)
		}
	}
	edit.Slot, edit.Holds = index, now.Identity
	edit.Duplicates, err = e.checkDuplicates(ctx, layout, now)
	return now, seen, edit, err
}

// mayHave is false only for a name that the slot is known to lack.
func (s *slot) mayHave(sel Selector) bool {
	return sel.Number != nil || len(s.parameters) == 0 || slices.Contains(s.parameters, nil) || len(matchName(s.parameters, sel.Name)) > 0
}

// recount empties a slot whose size has changed. Of its specifications, only those that the module reported then stand.
func (e *Editor) recount(ctx context.Context, s *slot, reported Identity) error {
	count, err := ask[sysex.Count](ctx, e, sysex.AskParameterCount, s.index, 0)
	if err == nil && int(count) != len(s.parameters) {
		if len(s.parameters) > 0 {
			s.Specifications = reported.Specifications
		}
		e.empty(s, max(int(count), 0))
	}
	return e.explain(ctx, s.index, err)
}

// expect fails unless the slot still holds id.
func (e *Editor) expect(ctx context.Context, index int, id Identity) error {
	now, err := e.identify(ctx, index)
	if err == nil && !now.same(id) {
		return fmt.Errorf("slot %d was %w: it held %s, and now holds %s", index, errChanged, id, now)
	}
	return err
}

// expectParameter is the last thing before a write. It fails unless the write would reach p.
func (e *Editor) expectParameter(ctx context.Context, s *slot, p *Parameter) error {
	now, err := ask[sysex.Parameter](ctx, e, sysex.AskParameter, s.index, p.Number)
	if err != nil {
		return e.explain(ctx, s.index, err)
	}
	if now != p.Parameter {
		return fmt.Errorf("slot %d was %w: parameter %d is no longer the %s that was checked", s.index, errChanged, p.Number, p.Name)
	}
	return e.expect(ctx, s.index, s.Identity)
}
