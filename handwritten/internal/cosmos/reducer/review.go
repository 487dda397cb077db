package reducer

import (
	"slices"

	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// doubt is a check of how one entity shows that has warned, which a later command may settle.
type doubt func(*reducer)

// review runs a check of how an entity shows, and keeps it for [Warnings.Each] if it warns.
func review[T any](r *reducer, t graph.Type[T], entity *T, check func(*reducer, *T)) {
	first := &reducer{Draft: r.Draft}
	if check(first, entity); len(first.effect.warnings) == 0 {
		return
	}
	id := t.ID(entity)
	r.effect.doubts = append(r.effect.doubts, func(again *reducer) {
		if entity := t.Get(again.Draft, id); entity != nil {
			check(again, entity)
		}
	})
}

// Warnings collects the warnings of commands that are applied as one.
type Warnings struct {
	// effects has only those that warn, by the index of their command.
	effects []indexed
	count   int
}

type indexed struct {
	index    int
	warnings []string
	doubts   []doubt
}

// Add notes the effect of the next command, and any warnings of the caller's own about it.
func (w *Warnings) Add(effect Effect, own ...string) {
	if len(effect.warnings)+len(effect.doubts)+len(own) > 0 {
		w.effects = append(w.effects, indexed{w.count, slices.Concat(effect.warnings, own), effect.doubts})
	}
	w.count++
}

// Each reports the warnings that hold of the draft after the last command. So a
// body that one command leaves hidden and a later one moves out causes none.
func (w *Warnings) Each(draft *graph.Draft, report func(index int, warning string)) {
	said := map[string]bool{}
	for _, effect := range w.effects {
		for _, warning := range effect.warnings {
			report(effect.index, warning)
		}
		for _, recheck := range effect.doubts {
			again := &reducer{Draft: draft}
			recheck(again)
			for _, warning := range again.effect.warnings {
				if !said[warning] {
					said[warning] = true
					report(effect.index, warning)
				}
			}
		}
	}
}
