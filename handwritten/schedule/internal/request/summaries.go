package request

import (
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
)

// declareSummaries gives each summary its work, and lists them from the top down.
func (c *reader) declareSummaries() {
	summaries, first := c.Source.Domain.Summaries, len(c.Works)
	c.summaries = make(map[string]int, len(summaries))
	for i, s := range summaries {
		if _, repeated := c.summaries[s.ID]; repeated {
			c.warn("parents", "two summaries have the id %q; the second is left out", s.ID)
			continue
		}
		// A link to an id that an activity has too is one to the activity.
		_, taken := c.slots[s.ID]
		c.summaries[s.ID] = c.add(Work{Source: AsActivity(s), Parent: -1, Phase: true, Hidden: taken, position: i})
		c.Works[c.summaries[s.ID]].Hidden = true
	}
	depths := make(map[int]int, len(summaries))
	for ref := first; ref < len(c.Works); ref++ {
		var chain []int
		at := ref
		for ; at >= 0 && depths[at] == 0 && len(chain) <= gen.LimitSummaryLevels; at = c.above(&c.Works[at]) {
			chain = append(chain, at)
		}
		if depths[at]+len(chain) > gen.LimitSummaryLevels {
			c.faultIn(&c.Works[ref], "parent", "it is under itself, or more than %d levels deep", gen.LimitSummaryLevels)
			clear(c.summaries)
			return
		}
		for k := len(chain) - 1; k >= 0; k-- {
			depths[chain[k]], c.phases = depths[at]+len(chain)-k, append(c.phases, chain[k])
		}
	}
}

// AsActivity returns a summary as the activity that has its fields.
func AsActivity(s gen.Summary) *gen.Activity {
	return &gen.Activity{ID: s.ID, Name: s.Name, Notes: s.Notes, Parent: s.Parent, Dependencies: s.Dependencies, Release: s.Release, Deadline: s.Deadline}
}

// above returns the work that a work is a step of, or else the summary that it is under, or -1.
func (p *Project) above(w *Work) int {
	if ref, found := p.summaries[codec.Or(w.Source.Parent, "")]; found && w.Parent < 0 {
		return ref
	}
	return w.Parent
}

// isUnder reports whether phase is a summary with the work somewhere under it.
func (p *Project) isUnder(w, phase *Work) bool {
	for ref := p.above(w); phase.Phase && ref >= 0; ref = p.above(&p.Works[ref]) {
		if &p.Works[ref] == phase {
			return true
		}
	}
	return false
}

// addGates tells the search for steps of the links of summaries: each gets an item that opens it,
// after its predecessors, and one that closes it, after all that is under it.
func (b *itemBuilder) addGates() {
	opening, closing := map[int]*htn.Item{}, map[int]*htn.Item{}
	gate := func() *htn.Item {
		ref := b.add(Work{Activity: noWork(), Source: &gen.Activity{}, Parent: -1, Hidden: true})
		return &htn.Item{Ref: ref, Slot: b.Works[ref].Slot}
	}
	enclose := func(ref int, first, last *htn.Item) {
		if above := b.above(&b.Works[ref]); above >= 0 && b.begun[last.Slot] == nil {
			first.After, closing[above].After = append(first.After, opening[above].Slot), append(closing[above].After, last.Slot)
		}
	}
	items := b.Planning.Items
	for _, ref := range b.phases {
		first, last := gate(), gate()
		first.After, last.After, last.Slot = b.predecessors(&b.Works[ref]), []int{first.Slot}, b.Works[ref].Slot
		opening[ref], closing[ref], b.Planning.Items = first, last, append(b.Planning.Items, first, last)
		enclose(ref, first, last)
	}
	for _, item := range items {
		enclose(item.Ref, item, item)
	}
}
