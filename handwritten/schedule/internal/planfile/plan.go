// Package planfile reads and writes the files of other planning tools. [Read]
// gives a [Plan], whose [Plan.Request] is an ordinary scheduling request, and
// [Write] turns a scheduled plan into a file.
package planfile

import (
	"fmt"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Plan is what a file says, in terms that all formats share.
type Plan struct {
	// Name is the file's own title, if it has one.
	Name string

	tasks     []task
	resources map[string]gen.Resource
	// constraints hold the start date, calendars and rules, as far as the file has them.
	constraints gen.Constraints
	// daySeconds is the length of a working day.
	daySeconds float64
	// exactDates is set if the tasks' stored dates have times of day that should be met.
	exactDates bool
	notes      notes
}

// task is an activity, or with summary set a heading over others.
type task struct {
	id, name, parent, project string
	summary                   bool
	// modes has one entry unless the file offers a choice.
	modes             []mode
	pace              pace
	links             []link
	release, deadline gen.Moment
	calendar          *gen.Calendar
	timing            gen.Timing
	// stored are the dates that the file's own tool computed; 0 where it has none.
	stored calendar.Span
}

// pace is how a duration or a lag passes. Elapsed days and hours differ across a daylight-saving change.
type pace uint8

const (
	working pace = iota
	elapsedDays
	elapsedHours
)

func (p pace) isElapsed() bool { return p != working }

type mode struct {
	seconds float64
	demands map[string]float64
}

// link ties a task to a predecessor. Its lags are seconds.
type link struct {
	from     string
	kind     model.LinkType
	lag      float64
	maxLag   *float64
	pace     pace
	calendar string
}

var linkNames = [...]string{model.FS: "FS", model.SS: "SS", model.FF: "FF", model.SF: "SF"}

func linkKind(name string) (model.LinkType, bool) {
	kind := slices.Index(linkNames[:], strings.ToUpper(name))
	return model.LinkType(max(kind, 0)), kind >= 0
}

func newPlan() *Plan {
	return &Plan{resources: map[string]gen.Resource{}, daySeconds: 8 * calendar.Hour}
}

func (t *task) demand(resource string, amount float64) {
	if t.modes[0].demands == nil {
		t.modes[0].demands = map[string]float64{}
	}
	t.modes[0].demands[resource] += amount
}

const criticalLimit = "the file has its own rule for what is critical; here it is a total float of 0 or less"

// notes gathers warnings, so that one sentence covers all the places that it applies to.
type notes struct {
	order    []string
	subjects map[string][]string
}

// add records a sentence, and the ids or names that it is about.
func (n *notes) add(sentence string, subjects ...string) {
	if n.subjects == nil {
		n.subjects = map[string][]string{}
	}
	if _, known := n.subjects[sentence]; !known {
		n.order = append(n.order, sentence)
	}
	n.subjects[sentence] = append(n.subjects[sentence], subjects...)
}

func (n *notes) list() []string {
	list := make([]string, len(n.order))
	for i, sentence := range n.order {
		if list[i] = sentence; len(n.subjects[sentence]) > 0 {
			list[i] += ": " + some(n.subjects[sentence])
		}
	}
	return list
}

// some lists the first few distinct names and counts the rest.
func some(names []string) string {
	const most = 10
	seen := map[string]bool{}
	var shown []string
	for _, name := range names {
		if !seen[name] && len(shown) < most {
			shown = append(shown, fmt.Sprintf("%.80s", name))
		}
		seen[name] = true
	}
	if more := len(seen) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

// uniqueName returns name, marked with its key if it is taken or empty.
func uniqueName[V any](taken map[string]V, name, key string) string {
	name = strings.TrimSpace(name)
	for _, clash := taken[name]; clash || name == ""; _, clash = taken[name] {
		name = strings.TrimSpace(name + " #" + key)
	}
	return name
}
