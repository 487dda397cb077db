package content

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A course that was changed one step at a time must equal one loaded whole from the resulting documents.
func TestStepsAgreeWithALoad(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		stepped, documents := New("c"), map[string]string{}
		for range 300 {
			change := randomChange(random, stepped)
			if documents[change.ID] = stepped.Render(change); change.Delete {
				delete(documents, change.ID)
			}
			stepped.Apply([]Change{change})
		}
		// The padding takes the load down the path for large batches.
		load := slices.Repeat([]Change{{ID: "none", Delete: true}}, resortAbove)
		for _, id := range slices.Sorted(maps.Keys(documents)) {
			load = append(load, Whole(id, documents[id]))
		}
		loaded := New("c")
		loaded.Apply(load)
		if diff := cmp.Diff(describe(loaded), describe(stepped)); diff != "" {
			t.Fatalf("seed %d (-loaded +stepped):\n%s", seed, diff)
		}
	}
}

func randomChange(random *rand.Rand, course *Course) Change {
	card, tag := fmt.Sprint("c", random.IntN(12)), fmt.Sprint("TAG-", random.IntN(5))
	switch kind := random.IntN(10); {
	case kind < 3:
		return Whole(card, fmt.Sprintf(`{"docType":"CARD","elo":%d,"id_displayable_data":["n%d"]}`, random.IntN(4), random.IntN(3)))
	case kind == 3:
		return Change{ID: card, Delete: true}
	case kind == 4:
		return Change{ID: tag, Delete: true}
	case kind == 5 || course.TagByID(tag) == nil:
		return Whole(tag, fmt.Sprintf(`{"docType":"TAG","name":"t%d","taggedCards":[%q,"c1"]}`, random.IntN(6), card))
	case kind == 6:
		return Change{ID: tag, Remove: []string{card}}
	}
	return Change{ID: tag, Add: []string{card}}
}

func describe(c *Course) []string {
	lines := []string{fmt.Sprint(IDs(c.Cards()), IDs(c.CardsByElo()), len(c.showing), len(c.cards), c.slots-len(c.freeSlots))}
	for _, card := range c.Cards() {
		lines = append(lines, fmt.Sprint(card.ID, card.Elo, Names(card.Tags)))
	}
	for _, tag := range c.Tags() {
		lines = append(lines, fmt.Sprint(tag.ID, tag.Index, tag.Unrated, IDs(tag.Listed), c.Tag(tag.Name).ID))
	}
	return lines
}
