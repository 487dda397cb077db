package reducer

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Rejection is why a command or a state was refused.
type Rejection struct {
	// Faults point into the command or state. Omitted counts those beyond them.
	Faults  []codec.Fault
	Omitted int
	// Event is the editor's rejection event, or commandRejected where it has none.
	Event shared.Event
}

// Error lists the faults, one a line, and then the event.
func (r *Rejection) Error() string {
	event := r.Event.Type
	if r.Event.Reason != nil {
		event += ": " + *r.Event.Reason
	}
	return fmt.Sprintf("%v\nNothing was changed (%s).", &codec.Error{Faults: r.Faults, Omitted: r.Omitted}, event)
}

// Unwrap gives the error its code.
func (r *Rejection) Unwrap() error { return runtime.CodeInvalidArguments }

// At puts a prefix on each fault's pointer, and returns the rejection.
func (r *Rejection) At(prefix string) *Rejection {
	for i := range r.Faults {
		r.Faults[i].Pointer = prefix + r.Faults[i].Pointer
	}
	return r
}

func reject(event shared.Event, pointer, format string, args ...any) *Rejection {
	return &Rejection{Event: event, Faults: []codec.Fault{{Pointer: pointer, Message: fmt.Sprintf(format, args...)}}}
}

func rejected(reason string) shared.Event {
	return shared.Event{Type: "commandRejected", Reason: &reason}
}

// invalid refuses what the editor has no rejection event for.
func invalid(reason, pointer, format string, args ...any) *Rejection {
	return reject(rejected(reason), pointer, format, args...)
}

func (r *reducer) missing(event shared.Event, pointer string, kind graph.Kind, id string) *Rejection {
	return reject(event, pointer, "%s", r.Missing(kind, id))
}

// need refuses a reference to an entity that does not exist.
func (r *reducer) need(pointer string, kind graph.Kind, id string) *Rejection {
	if r.Node(kind, id) == nil {
		return r.missing(rejected("notFound"), pointer, kind, id)
	}
	return nil
}

// needUnused refuses to add an entity under an id that is taken.
func (r *reducer) needUnused(pointer string, kind graph.Kind, id, update string) *Rejection {
	if r.Node(kind, id) != nil {
		return invalid("duplicateId", pointer, "a %s with the id %s already exists; choose another id, or change that one with %s", kind, words.Quote(id), update)
	}
	return nil
}

func needSameID(pointer string, sent *string, id string) *Rejection {
	if sent != nil && *sent != id {
		return invalid("linkChanged", pointer, "an id cannot change from %s to %s; change the name instead, or remove this one and add another", words.Quote(id), words.Quote(*sent))
	}
	return nil
}

// isParent reports whether a parent as the state has it, with nil for none, is a node's.
func isParent(sent *string, parent string) bool {
	if sent == nil {
		return parent == ""
	}
	return *sent == parent && parent != ""
}

// pointerTo returns the JSON Pointer of a path. A key too long to be an id is cut short.
func pointerTo(path ...any) string {
	var pointer strings.Builder
	for _, step := range path {
		fmt.Fprintf(&pointer, "/%.400s", codec.PointerToken(fmt.Sprint(step)))
	}
	return pointer.String()
}
