package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// BuildOptions say how [Editor.Build] treats the current preset.
type BuildOptions struct {
	Append, Confirmed bool
	// CheckOnly stops before the first write. Rehearsal says that the simulator will forget the call.
	CheckOnly, Rehearsal bool
}

// Built is what [Editor.Build] made, or would make.
type Built struct {
	Outline
	Wires []Wire
	// Unchecked are the slots whose parameters the module cannot describe until they are added.
	Unchecked []string
}

// builder makes one patch.
type builder struct {
	*Editor
	patch Patch
	// first is the index of the patch's first slot. Those before it stay.
	first int
	parts []*part
	links []connection
	// faults are what is wrong with the patch. All are reported at once.
	faults []string
}

// part is a slot of the finished preset.
type part struct {
	PatchSlot
	Identity
	// algorithm is its name in the library.
	algorithm string
	// slot is nil until it is on the module.
	slot *slot
	// given and controls are the patch's values and mappings, by parameter number.
	given    map[int]bool
	controls map[int]Controls
	mappings map[int]sysex.Mapping
}

// Build makes a whole patch as one edit. If anything fails, the old preset is put back.
func (e *Editor) Build(ctx context.Context, patch Patch, options BuildOptions) (built Built, err error) {
	before, err := e.outline(ctx)
	if err != nil {
		return built, err
	}
	b := &builder{Editor: e, patch: patch}
	if options.Append {
		b.first = len(before.Slots)
	}
	if built, err = b.check(ctx, before); err == nil {
		err = b.failure()
	}
	if err != nil {
		return built, fmt.Errorf("nothing was changed: %w", err)
	} else if options.CheckOnly {
		return built, nil
	}
	edit := Edit{Summary: fmt.Sprintf("build %q", built.Name), Slot: b.first, Preset: built.Name, PresetWas: &before.Name, Splice: &Splice{}}
	if !options.Append {
		if edit.Splice, err = e.keep(ctx, before, nil, options.Confirmed); err != nil {
			return built, err
		}
		_, err = e.clear(ctx)
	}
	if err == nil {
		built.Wires, err = b.build(ctx, edit.Splice)
	}
	if err == nil {
		err = e.namePreset(ctx, built.Name)
	}
	edit.Layout = slices.Clone(before.Slots[:b.first])
	for _, added := range edit.Splice.Added {
		edit.Layout = append(edit.Layout, added.Identity)
	}
	if err == nil {
		e.record(edit)
		built.Slots, built.Unchecked = edit.Layout, nil
		return built, nil
	}
	edit.Unsure, e.warnings = true, nil
	if options.Rehearsal {
		return built, fmt.Errorf("nothing was changed: %w", err)
	} else if failure := e.rollBack(ctx, edit, err); failure != nil {
		return built, errors.Join(err, failure)
	}
	return built, fmt.Errorf("the patch was not built, and the old preset is back: %w", err)
}

// note keeps a fault of the patch, and returns any other error.
func (b *builder) note(pointer string, err error) error {
	if errors.As(err, new(refusal)) {
		b.faults = append(b.faults, pointer+": "+err.Error())
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", pointer, err)
	}
	return nil
}

func (b *builder) failure() error {
	const budget = 12_000
	if len(b.faults) == 0 {
		return nil
	}
	return refusal(strings.Join(fit.Messages(b.faults, budget), "\n"))
}

// asRefusal is for the error of a check that does not use the link, unless the link has failed.
func asRefusal(err error) error {
	if err == nil || linkFailed(err) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return refusal(err.Error())
}

func pointer(slot int, field, key string) string {
	return fmt.Sprintf("/slots/%d/%s/%s", slot, field, codec.PointerToken(key))
}

func (e *Editor) describeAnew(ctx context.Context, s *slot) error {
	e.empty(s, len(s.parameters))
	if err := e.recount(ctx, s, s.Identity); err != nil {
		return err
	}
	return e.describeAll(ctx, s)
}

// match returns the parameters that a patch's key could mean, in a slot that has been described.
func (s *slot) match(key string) []*Parameter {
	name, number, numbered := cutNumber(key)
	if !numbered {
		return matchName(s.parameters, key)
	} else if number < 0 || number >= len(s.parameters) {
		return nil
	} else if name == "" {
		return s.parameters[number : number+1]
	}
	return matchName(s.parameters[number:number+1], name)
}

// lookup trusts the cache, which was filled during this call.
func (b *builder) lookup(ctx context.Context, s *slot, key string) (*Parameter, error) {
	if err := b.describeAll(ctx, s); err != nil {
		return nil, err
	}
	switch found := s.match(key); {
	case len(found) == 0 || found[0].Name == "":
		return nil, notFound(s, key)
	case len(found) > 1:
		var keys []string
		for _, p := range found {
			keys = append(keys, fmt.Sprintf(`"%s #%d"`, p.Name, p.Number))
		}
		return nil, refuse("%s has several parameters called %q; give one of %s", s, key, List(keys))
	case found[0].Labels != nil:
		return found[0], nil
	default:
		return found[0], b.label(ctx, s, found[0])
	}
}

// build makes the slots, and keeps splice up to date with those that it has added.
func (b *builder) build(ctx context.Context, splice *Splice) ([]Wire, error) {
	parts := b.parts[b.first:]
	for i, p := range parts {
		b.progress(i, len(parts))
		entry, err := b.pick(ctx, Choice{GUID: p.GUID})
		if err == nil {
			p.slot, err = b.append(ctx, entry, p.Identity.Specifications)
		}
		if err != nil {
			return nil, err
		}
		splice.Added = append(splice.Added, Snapshot{Identity: p.slot.Identity})
		if p.PatchSlot.Name != "" && p.slot.Name != p.Identity.Name {
			if err := b.nameSlot(ctx, p.slot.index, p.slot.Identity, p.Identity.Name); err != nil {
				return nil, err
			}
			splice.Added[i].Identity = p.slot.Identity
		}
		if err := b.setParameters(ctx, i, p); err != nil {
			return nil, err
		}
	}
	wires, err := b.connect(ctx)
	for i := 0; i < len(parts) && err == nil; i++ {
		err = b.setMappings(ctx, i, parts[i])
	}
	if err = cmp.Or(err, b.failure()); err != nil {
		return nil, err
	}
	for i, p := range parts {
		snapshot, err := b.snapshot(ctx, p.slot.index, false)
		if err != nil {
			return nil, err
		}
		for j, saved := range snapshot.Parameters {
			snapshot.Parameters[j].Mapping = p.mappings[saved.Number]
		}
		splice.Added[i] = snapshot
	}
	return wires, nil
}

// setParameters sets the choosers first, since they decide the other parameters' ranges, or even their names.
func (b *builder) setParameters(ctx context.Context, i int, part *part) error {
	s := part.slot
	if err := b.describeAnew(ctx, s); err != nil {
		return err
	}
	var rest []string
	choosers := map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(part.Parameters)) {
		if found := s.match(key); len(found) == 1 && found[0].leads() {
			choosers[key] = found[0].Number
		} else {
			rest = append(rest, key)
		}
	}
	first := slices.SortedFunc(maps.Keys(choosers), func(x, y string) int { return cmp.Or(choosers[x]-choosers[y], cmp.Compare(x, y)) })
	var plain []Write
	for n, key := range slices.Concat(first, rest) {
		if n == len(first) && n > 0 && s.scripted() {
			if err := b.describeAnew(ctx, s); err != nil {
				return err
			}
		}
		p, err := b.lookup(ctx, s, key)
		if err == nil && part.given[p.Number] {
			err = refuse("%s is given twice", p.Name)
		} else if err == nil && len(first) > 0 && p.follows(s) {
			p, err = b.choose(ctx, s, Selector{Number: &p.Number})
		}
		w := Write{Reading: Reading{Parameter: p}}
		if err == nil {
			part.given[p.Number], err = true, b.parseInto(&w, part.Parameters[key])
		}
		if err == nil && (p.hasText() || p.leads() || w.sought != "" || p.mayBeButton(s)) {
			err = b.write(ctx, s, &w)
		} else if err == nil {
			plain = append(plain, w)
		}
		if err := b.note(pointer(i, "parameters", key), err); err != nil {
			return err
		}
	}
	if len(first) > 0 && len(rest) == 0 && s.scripted() {
		if err := b.describeAnew(ctx, s); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(part.Mappings)) {
		p, err := b.lookup(ctx, s, key)
		if err == nil {
			part.controls[p.Number] = part.Mappings[key]
		}
		if err := b.note(pointer(i, "mappings", key), err); err != nil {
			return err
		}
	}
	return b.writeTogether(ctx, s, plain)
}

// writeTogether sends plain values and reads them back in one message. Any that did not take is written by itself.
func (e *Editor) writeTogether(ctx context.Context, s *slot, writes []Write) error {
	if len(writes) == 0 {
		return nil
	} else if err := e.expect(ctx, s.index, s.Identity); err != nil {
		return err
	}
	for _, w := range writes {
		if err := e.call.Link.Send(&sysex.SetValue{Slot: s.index, Number: w.Number, Value: w.wanted.Raw}); err != nil {
			return err
		}
	}
	values, err := ask[sysex.Values](ctx, e, sysex.AskValues, s.index, 0)
	for i := 0; i < len(writes) && err == nil; i++ {
		if w := &writes[i]; w.Number >= len(values) || values[w.Number].Raw != w.wanted.Raw {
			err = e.write(ctx, s, w)
		}
	}
	return err
}

func (b *builder) setMappings(ctx context.Context, i int, part *part) error {
	for _, number := range slices.Sorted(maps.Keys(part.controls)) {
		controls := part.controls[number]
		if cv := controls.CV; cv != nil && cv.Source != nil && *cv.Source >= sysex.FirstSlotSource {
			controls.CV = new(*cv)
			controls.CV.Source = new(*cv.Source + b.first)
		}
		p, err := b.lookup(ctx, part.slot, fmt.Sprint("#", number))
		if err != nil {
			return err
		}
		now, wanted, err := b.planMapping(ctx, part.slot, p, controls)
		if err = asRefusal(err); err == nil {
			part.mappings[number], err = b.writeMapping(ctx, part.slot, p, now, wanted)
		}
		if err := b.note(pointer(i, "mappings", p.Name), err); err != nil {
			return err
		}
	}
	return nil
}
