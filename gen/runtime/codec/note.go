package codec

import (
	"cmp"
	"fmt"
	"slices"
)

// maxNotes is how many different keys are followed; they are ranked before the list is cut.
const maxNotes = 200

// notes are what was let through with a warning. The same key of the same kind
// of object is one note, however many objects have it.
type notes struct {
	index    map[noteKey]int
	list     []note
	unlisted int
	// misspellings remembers the known name, or "", that each unknown key is close to.
	misspellings map[noteKey]string
}

type noteKey struct {
	shape *Shape
	name  string
	// dropped is the value that was read as absent, and renamed the name that an alias was read as.
	dropped, renamed string
}

func (n note) unknown() bool { return n.dropped == "" && n.renamed == "" }

type note struct {
	noteKey
	object  int
	repeats int
	near    string
}

func (d *Decoder) note(key noteKey, object int) {
	n := &d.notes
	if d.opts.Trusted || d.result || d.trials.running > 0 {
		return
	}
	if i, known := n.index[key]; known {
		n.list[i].repeats++
		return
	}
	if len(n.list) == maxNotes {
		n.unlisted++
		return
	}
	if n.index == nil {
		n.index = map[noteKey]int{}
	}
	n.index[key] = len(n.list)
	entry := note{noteKey: key, object: object}
	if entry.unknown() {
		entry.near = Nearest(key.name, key.shape.Names)
	}
	n.list = append(n.list, entry)
}

func (n note) message() string {
	message := "unknown key, kept"
	if n.dropped != "" {
		message = n.dropped + " is not a value of this field, so it was dropped, as if left out"
	} else if n.renamed != "" {
		message = fmt.Sprintf("is now called %q", n.renamed)
	}
	if n.repeats > 0 {
		message += fmt.Sprintf(" (and in %s)", plural(n.repeats, "more place"))
	}
	if n.near != "" {
		message += fmt.Sprintf("; did you mean %q?", n.near)
	}
	return message
}

func (d *Decoder) warnings() []string {
	all := d.notes.list
	if len(all) == 0 {
		return nil
	}
	// Likely misspellings come first, so that the cut never hides one.
	slices.SortStableFunc(all, func(a, b note) int { return cmp.Compare(min(len(b.near), 1), min(len(a.near), 1)) })
	listed := make([]fault, min(len(all), maxReported))
	for i := range listed {
		listed[i] = fault{offset: all[i].object, member: &all[i].name, message: all[i].message()}
	}
	var warnings []string
	for _, f := range locate(d.buf, listed) {
		warnings = append(warnings, f.String())
	}
	if rest := len(all) - len(listed) + d.notes.unlisted; rest > 0 {
		warnings = append(warnings, fmt.Sprintf("and %d more unknown keys or dropped values", rest))
	}
	return warnings
}
