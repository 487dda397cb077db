package editor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// check finds the faults that show without a write.
func (b *builder) check(ctx context.Context, before Outline) (built Built, err error) {
	if built.Name = before.Name; b.patch.Name != "" {
		built.Name, err = cleanName(b.patch.Name, b.limits.PresetName)
		_ = b.note("/name", asRefusal(err))
	}
	if total := b.first + len(b.patch.Slots); total > b.limits.Slots {
		return built, fmt.Errorf("/slots: the preset would have %d slots; the limit is %d", total, b.limits.Slots)
	}
	if _, err := b.loadLibrary(ctx); err != nil {
		return built, err
	}
	for _, id := range before.Slots[:b.first] {
		kept := &part{Identity: id}
		if at := indexOfGUID(b.library, id.GUID); at >= 0 {
			kept.algorithm = b.library[at].Name
		}
		b.parts = append(b.parts, kept)
	}
	for i, spec := range b.patch.Slots {
		p := &part{PatchSlot: spec, given: map[int]bool{}, controls: map[int]Controls{}, mappings: map[int]sysex.Mapping{}}
		b.parts = append(b.parts, p)
		if err := b.note(fmt.Sprint("/slots/", i), asRefusal(b.identifyPart(p))); err != nil {
			return built, err
		}
		for _, key := range slices.Sorted(maps.Keys(spec.Mappings)) {
			_ = b.note(pointer(i, "mappings", key), b.checkControls(spec.Mappings[key]))
		}
		// Only a slot describes parameters. One like it will do, unless it runs code of its own.
		like := slices.IndexFunc(before.Slots, func(id Identity) bool {
			return id.GUID == p.GUID && slices.Equal(id.Specifications, p.Identity.Specifications) && !id.scripted()
		})
		if like < 0 {
			built.Unchecked = append(built.Unchecked, p.String())
		} else if err := b.checkAgainst(ctx, i, &slot{Identity: before.Slots[like], index: like}); err != nil {
			return built, err
		}
	}
	for _, p := range b.parts {
		built.Slots = append(built.Slots, p.Identity)
	}
	for i, text := range b.patch.Connections {
		chain, err := b.parseChain(text)
		for _, link := range chain {
			link.place = i
			b.links = append(b.links, link)
		}
		_ = b.note(fmt.Sprint("/connections/", i), err)
	}
	return built, nil
}

func (b *builder) identifyPart(p *part) (err error) {
	p.Identity.Name = cmp.Or(strings.TrimSpace(p.PatchSlot.Name), p.Algorithm)
	at, err := anyName(p.Algorithm, b.library).find(b.library)
	if err != nil {
		return err
	}
	a := b.library[at]
	if p.GUID, p.algorithm, p.Identity.Name = a.GUID, a.Name, a.Name; p.PatchSlot.Name != "" {
		if p.Identity.Name, err = cleanName(p.PatchSlot.Name, b.limits.SlotName); err != nil {
			return err
		}
	}
	p.Identity.Specifications, err = specify(a, p.PatchSlot.Specifications)
	return err
}

func (b *builder) checkControls(c Controls) error {
	switch {
	case c.CV == nil && c.MIDI == nil:
		return refuse("give cv, midi or both")
	case c.CV != nil && c.CV.Source != nil && *c.CV.Source-sysex.FirstSlotSource >= len(b.patch.Slots):
		return refuse("/cv/source_slot_index: the patch has only %s", words.Count(len(b.patch.Slots), "slot"))
	case c.CV != nil && c.CV.Bus != nil:
		_, err := parseBus(b.buses, *c.CV.Bus)
		return asRefusal(err)
	}
	return nil
}

func (b *builder) checkAgainst(ctx context.Context, i int, like *slot) error {
	spec := b.patch.Slots[i]
	if len(spec.Parameters)+len(spec.Mappings) == 0 {
		return nil
	} else if err := b.describeAnew(ctx, like); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Parameters)) {
		p, err := b.lookup(ctx, like, key)
		if err == nil && !p.follows(like) {
			err = b.parseInto(&Write{Reading: Reading{Parameter: p}}, spec.Parameters[key])
		}
		if err := b.note(pointer(i, "parameters", key), err); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Mappings)) {
		_, err := b.lookup(ctx, like, key)
		if err := b.note(pointer(i, "mappings", key), err); err != nil {
			return err
		}
	}
	return nil
}
