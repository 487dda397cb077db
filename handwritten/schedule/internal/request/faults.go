package request

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Invalid is the error for a problem that breaks a rule.
type Invalid struct {
	Faults []string
	// Omitted counts the faults beyond those listed.
	Omitted int
	// IDs are the activities that the faults name.
	IDs []string
	// Activities and Dependencies count what the request states.
	Activities, Dependencies int
}

func (e *Invalid) Error() string {
	text := strings.Join(e.Faults, "\n")
	if e.Omitted > 0 {
		text += fmt.Sprintf("\nand %d more faults", e.Omitted)
	}
	return text
}

// refuse returns the error for one fault that shows only once the steps are chosen.
func (p *Project) refuse(format string, args ...any) error {
	return &Invalid{Faults: []string{fmt.Sprintf(format, args...)}, Activities: p.Activities, Dependencies: p.Dependencies}
}

// findings are the faults and warnings about a call.
type findings struct {
	invalid  Invalid
	warnings []string
	// warned counts the warnings of each kind.
	warned map[string]int
}

func (f *findings) failed() bool { return len(f.invalid.Faults) > 0 }

func (f *findings) fault(pointer, format string, args ...any) {
	if len(f.invalid.Faults) == Listed {
		f.invalid.Omitted++
		return
	}
	f.invalid.Faults = append(f.invalid.Faults, codec.Fault{Pointer: pointer, Message: fmt.Sprintf(format, args...)}.String())
}

// check reports an error, unless it is nil.
func (f *findings) check(pointer string, err error) {
	if err != nil {
		f.fault(pointer, "%v", err)
	}
}

// warn adds a warning, unless many of its kind have been given.
func (f *findings) warn(kind, format string, args ...any) {
	if f.warned[kind]++; f.warned[kind] <= Listed {
		f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
	}
}

// allWarnings returns those that are spelt out, and counts the rest.
func (f *findings) allWarnings() []string {
	all := f.warnings
	for kind, count := range sorted(f.warned) {
		if count > Listed {
			all = append(all, fmt.Sprintf("and %d more warnings about %s", count-Listed, kind))
		}
	}
	return all
}

// about says what an error is about, unless it is nil.
func about(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", what, err)
}

// Origin is where the caller wrote a problem, which decides how a fault is placed.
type Origin uint8

const (
	// FromRequest gives JSON Pointers into a request.
	FromRequest Origin = iota
	// FromProblem gives JSON Pointers into the arguments of run_planner.
	FromProblem
	// FromElsewhere names activities by id alone.
	FromElsewhere
)

// pointer returns where the caller wrote what a request has at a path.
func (o Origin) pointer(path ...any) string {
	switch {
	case o == FromElsewhere:
		return ""
	case o == FromRequest:
		return below("", path...)
	case path[0] == "constraints":
		return below("/problem/options", path[1:]...)
	case path[0] == "domain":
		path = path[1:]
	}
	return below("/problem/domain", path...)
}

func below(pointer string, path ...any) string {
	for _, key := range path {
		pointer += "/" + codec.PointerToken(fmt.Sprint(key))
	}
	return pointer
}

// path returns where a request has a work.
func (w *Work) path() []any {
	switch {
	case w.Phase:
		return []any{"summaries", w.position}
	case w.isStep():
		return append(w.parent.path(), "methods", w.method, "steps", w.position)
	}
	return []any{"activities", w.position}
}

// faultIn reports a fault in a field of an activity. The field is a path such as "dependencies/0".
func (c *reader) faultIn(w *Work, field, format string, args ...any) {
	if len(c.invalid.Faults) == Listed {
		c.invalid.Omitted++
		return
	}
	if c.invalid.IDs = including(c.invalid.IDs, w.Source.ID); c.mode != nil {
		field, format = fmt.Sprint("modes/", *c.mode), fmt.Sprintf("mode %d: %s", *c.mode, format)
	}
	pointer, kind := c.origin.pointer(w.path()...), "activity"
	if pointer != "" && field != "" {
		pointer += "/" + field
	}
	if w.Phase {
		kind = "summary"
	}
	c.fault(pointer, "%s %q: %s", kind, w.Source.ID, fmt.Sprintf(format, args...))
}

// passes reports whether err is nil. If it is not, it is a fault in a field of an activity.
func (c *reader) passes(w *Work, field string, err error) bool {
	if err != nil {
		c.faultIn(w, field, "%v", err)
	}
	return err == nil
}

// Hint returns "; did you mean …?" for a misspelt name, or else a few of the names that there are.
func Hint(name string, names []string) string {
	const few = 8
	if suggestion := codec.Suggest(name, names); suggestion != "" || len(names) == 0 || len(names) > few {
		return suggestion
	}
	return fmt.Sprintf("; there are %q", names)
}

// later is text that is only worked out if it is printed, since a request may have thousands of faults.
type later func() string

func (l later) String() string { return l() }
func (l later) Error() string  { return l() }

func hint[V any](name string, among map[string]V) later {
	return func() string { return Hint(name, codec.Keys(among)) }
}
