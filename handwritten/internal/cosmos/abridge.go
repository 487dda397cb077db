package cosmos

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tenon/tenon/generated/shared"
)

// These shares keep a result, with the decoder's own warnings, under 40 KB.
const (
	eventBytes   = 26_000
	warningBytes = 8_000
)

// Fit returns how many of the items have JSON that fits in budget bytes.
func Fit[T any](items []T, budget int) int {
	for i := range items {
		encoded, _ := json.Marshal(&items[i]) // What cannot be encoded fails where the result is.
		if budget -= len(encoded) + 1; budget < 0 {
			return i
		}
	}
	return len(items)
}

// Abridge returns the event with no more of its removed ids than fit in budget bytes.
func Abridge(event shared.Event, budget int) shared.Event {
	if n := Fit(event.RemovedIDs, budget); n < len(event.RemovedIDs) {
		event.RemovedIDs, event.OmittedIDs = event.RemovedIDs[:n], new(int64(len(event.RemovedIDs)-n))
	}
	return event
}

func (o *Outcome) abridge() {
	if n := Fit(o.Warnings, warningBytes); n < len(o.Warnings) {
		kept := slices.Clip(o.Warnings[:n])
		if n == 0 {
			kept, n = []string{fmt.Sprintf("%.2000s…", o.Warnings[0])}, 1
		}
		if rest := len(o.Warnings) - n; rest > 0 {
			kept = append(kept, fmt.Sprintf("and %d more warnings", rest))
		}
		o.Warnings = kept
	}

	cut := false
	const roomForTheRest = 3_000
	for i, event := range o.Events {
		o.Events[i] = Abridge(event, eventBytes-roomForTheRest)
		cut = cut || o.Events[i].OmittedIDs != nil
	}
	if n := max(1, Fit(o.Events, eventBytes)); n < len(o.Events) {
		o.Events, o.OmittedEvents, cut = o.Events[:n], int64(len(o.Events)-n), true
	}
	if cut {
		o.Warnings = append(o.Warnings, "the events were cut short; get_universe_history pages through all that each stored version changed")
	}
}
