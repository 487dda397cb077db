package cosmos

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/fit"
	"github.com/tenon/tenon/generated/shared"
)

// These shares keep a result, with the decoder's own warnings, under 40 KB.
const (
	eventBytes   = 26_000
	warningBytes = 8_000
)

// Abridge returns the event with no more of its removed ids than fit in budget bytes.
func Abridge(event shared.Event, budget int) shared.Event {
	if n := fit.Strings(event.RemovedIDs, budget); n < len(event.RemovedIDs) {
		event.RemovedIDs, event.OmittedIDs = event.RemovedIDs[:n], new(int64(len(event.RemovedIDs)-n))
	}
	return event
}

func (o *Outcome) abridge() {
	o.Warnings = fit.Messages(o.Warnings, warningBytes)

	cut := false
	const roomForTheRest = 3_000
	for i, event := range o.Events {
		o.Events[i] = Abridge(event, eventBytes-roomForTheRest)
		cut = cut || o.Events[i].OmittedIDs != nil
	}
	if n := max(1, fit.Count(o.Events, eventBytes, shared.EncodeEvent)); n < len(o.Events) {
		o.Events, o.OmittedEvents, cut = slices.Clone(o.Events[:n]), int64(len(o.Events)-n), true
	}
	if cut {
		o.Warnings = append(o.Warnings, "the events were cut short; get_universe_history pages through all that each stored version changed")
	}
}
