package editor

import (
	"context"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// SourceLink is a CV mapping whose source is a slot's outputs. Its JSON form is stored.
//
// The source is a slot's number. A module may or may not renumber it when slots
// move, so the editor reads these before such an edit, and sets them right after it.
type SourceLink struct {
	Slot   int      `json:"slot"`
	Number int      `json:"number"`
	CV     sysex.CV `json:"cv"`
}

func (e *Editor) sourceLinks(ctx context.Context) (links []SourceLink, err error) {
	count, err := e.slotCount(ctx)
	for index := 0; index < count && err == nil; index++ {
		routing, known, err := askOptional[sysex.Routing](ctx, e, sysex.AskRouting, index, 0)
		if err != nil {
			return nil, err
		} else if known && len(routing.MappingReads) == 0 {
			continue
		}
		// A slot of its own leaves what the caller last saw as it is.
		s := &slot{index: index}
		if s.Identity, err = e.identify(ctx, index); err == nil {
			err = e.recount(ctx, s, s.Identity)
		}
		if err != nil {
			return nil, err
		}
		mappings, err := e.activeMappings(ctx, s)
		if err != nil {
			return nil, err
		}
		for number := range s.parameters {
			if cv := mappings[number].CV; cv.Bus != 0 && cv.Source >= sysex.FirstSlotSource {
				links = append(links, SourceLink{Slot: index, Number: number, CV: cv})
			}
		}
	}
	return links, err
}

// followMove points links at where their sources are, now that a slot has gone from one place to another.
func (e *Editor) followMove(ctx context.Context, links []SourceLink, from, to int) {
	place := func(index int) int {
		switch {
		case index == from:
			return to
		case from < index && index <= to:
			return index - 1
		case to <= index && index < from:
			return index + 1
		}
		return index
	}
	for _, link := range links {
		link.Slot, link.CV.Source = place(link.Slot), sysex.FirstSlotSource+place(link.CV.Source-sysex.FirstSlotSource)
		e.point(ctx, link)
	}
}

// followRemoval gives a link to the slot that was removed what came into that slot.
func (e *Editor) followRemoval(ctx context.Context, links []SourceLink, removed int) {
	for _, link := range links {
		if link.Slot == removed {
			continue
		} else if link.Slot > removed {
			link.Slot--
		}
		source := link.CV.Source - sysex.FirstSlotSource
		if source == removed {
			e.Warn("Parameter %d of slot %d took %s from the slot that was removed, and now takes it from just before that place.", link.Number, link.Slot, e.buses.Label(link.CV.Bus))
		}
		if source >= removed {
			link.CV.Source--
		}
		e.point(ctx, link)
	}
}

// point sets a mapping's source, if it still reads the same bus. The edit stands either way.
func (e *Editor) point(ctx context.Context, link SourceLink) {
	ctx = context.WithoutCancel(ctx)
	read := func(ctx context.Context) (sysex.Mapping, error) {
		return ask[sysex.Mapping](ctx, e, sysex.AskMapping, link.Slot, link.Number)
	}
	now, err := read(ctx)
	done := err == nil && (now.CV.Source == link.CV.Source || now.CV.Bus != link.CV.Bus)
	if err == nil && !done && now.Version <= sysex.NewestMapping {
		now.CV.Source = link.CV.Source
		done, _ = e.insist(ctx, &sysex.MapCV{Slot: link.Slot, Number: link.Number, Version: now.Version, CV: now.CV}, always, func(ctx context.Context) (bool, error) {
			written, err := read(ctx)
			return written.CV == now.CV, err
		})
	}
	if !done {
		e.Warn("Parameter %d of slot %d may now take %s from the wrong slot; check its mapping's source.", link.Number, link.Slot, e.buses.Label(link.CV.Bus))
	}
}
