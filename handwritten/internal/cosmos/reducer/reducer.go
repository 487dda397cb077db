// Package reducer holds the rules of the 25 universe commands. Start at [Apply].
package reducer

import (
	"fmt"
	"math"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// Effect is what an accepted command did, beside its changes to the draft.
type Effect struct {
	Events []shared.Event
	// Editor is the commands that bring the web editor's reducer, which leaves
	// some links unrepaired, to the same state. It is nil if the command itself does.
	Editor []shared.Command
	// NeedsSnapshot is set if only replacing the editor's whole state does.
	NeedsSnapshot bool

	// These are read through [Warnings].
	warnings []string
	doubts   []doubt
}

// Apply carries out a valid command. After a [*Rejection] the draft must be thrown away.
func Apply(draft *graph.Draft, command shared.Command) (Effect, error) {
	return shared.VisitCommand[Effect](command, &reducer{Draft: draft, command: command})
}

// Prefetch reads at once the bodies that a long batch would read one by one.
func Prefetch(draft *graph.Draft, commands []shared.Command) {
	var ids []string
	for _, command := range commands {
		switch c := command.(type) {
		case *shared.AddStar:
			ids = append(ids, c.ID)
		case *shared.UpdateStar:
			ids = append(ids, c.ID)
		}
	}
	draft.Prefetch(graph.Body, ids)
}

// reducer applies one command.
type reducer struct {
	*graph.Draft
	command shared.Command
	effect  Effect
}

// done records a command's event, and accepts the command.
func (r *reducer) done(event shared.Event) (Effect, error) {
	r.effect.Events = append(r.effect.Events, event)
	return r.effect, nil
}

func about(eventType, id string) shared.Event { return shared.Event{Type: eventType, ID: &id} }

func (r *reducer) warn(format string, args ...any) {
	r.effect.warnings = append(r.effect.warnings, fmt.Sprintf(format, args...))
}

// followWith has the editor apply a further command after this one.
func (r *reducer) followWith(command shared.Command) {
	if r.effect.Editor == nil {
		r.effect.Editor = []shared.Command{r.command}
	}
	r.effect.Editor = append(r.effect.Editor, command)
}

func (r *reducer) VisitTick(c *shared.Tick) (Effect, error) {
	time := r.Time + c.Dt
	if math.IsInf(time, 0) {
		return Effect{}, invalid("overflow", "/dt", "adding %g to the time %g overflows; send a smaller step", c.Dt, r.Time)
	}
	r.Time = time
	return r.effect, nil
}

func (r *reducer) VisitReplaceSnapshot(c *shared.ReplaceSnapshot) (Effect, error) {
	state := shared.PartialState(c.Snapshot)
	if rejection := Check(&state); rejection != nil {
		return Effect{}, rejection.At("/snapshot")
	}
	r.effect.warnings = Dropped(&state)
	warnRemoved(r, graph.Bodies, state.Stars, namedInSnapshot)
	warnRemoved(r, graph.Groups, state.Groups, namedInSnapshot)
	warnRemoved(r, graph.Belts, state.Belts, namedInSnapshot)
	warnRemoved(r, graph.Fields, state.SmallBodyFields, namedInSnapshot)
	warnRemoved(r, graph.Disks, state.ProtoplanetaryDisks, namedInSnapshot)
	warnRemoved(r, graph.Nebulae, state.Nebulae, namedInSnapshot)
	r.Replace(&state)
	return r.done(shared.Event{Type: "snapshotReplaced"})
}

// Dropped warns of the keys beside a state's nine, which have nowhere to be stored.
func Dropped(state *shared.PartialState) []string {
	if len(state.Extra) == 0 {
		return nil
	}
	return []string{"a state has only its nine fields, so after all these were not stored: " + graph.QuoteAll(names(graph.Object(state.Extra)), namedAtMost)}
}

func names(object graph.Object) []string {
	all := make([]string, len(object))
	for i, member := range object {
		all[i] = member.Name
	}
	return all
}
