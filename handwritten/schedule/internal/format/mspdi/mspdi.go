// Package mspdi reads and writes MS Project's XML. Start at [Read] and [Write].
package mspdi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// An export keeps ids that are not numbers in a custom text field.
const idField, idAlias = "188743731", "Tenon ID"

// The values of ConstraintType.
const (
	asSoonAsPossible = iota
	asLateAsPossible
	mustStartOn
	mustFinishOn
	startNoEarlierThan
	startNoLaterThan
	finishNoEarlierThan
	finishNoLaterThan
)

// The values of DurationFormat and LagFormat. The next higher one is elapsed.
const (
	formatMinutes   = 3
	formatHours     = 5
	formatDays      = 7
	formatPercent   = 19
	formatEstimated = 32
)

// The Types of TimephasedData that are an assignment's work.
const remainingWork, actualWork = "1", "2"

const (
	// tenthOfMinute is the unit of lags, delays and slack, in seconds.
	tenthOfMinute = 6
	// Costs are in hundredths, and rates in whole units an hour.
	cents          = 100
	normalPriority = 500
	unassigned     = "-65535"
	// mostShifts is how many WorkingTime elements a day may have.
	mostShifts = 5
)

// linkTypes are in the order of a PredecessorLink's Type.
var linkTypes = [...]model.LinkType{model.FF, model.FS, model.SF, model.SS}

// An export keeps in XML comments what MS Project has no place for. Other tools
// drop them on saving, so a file that was edited there is read as theirs alone.
const commentMark = "Tenon settings "

// projectComment has the plan's constraints.
type projectComment struct {
	Constraints *gen.Constraints `json:"constraints"`
	// Written is the file's StartDate, to tell whether that was edited.
	Written string `json:"written"`
}

// taskComment stands in for a task's links, constraints and progress, where MS Project's fields only come close.
type taskComment struct {
	Project       string            `json:"project,omitempty"`
	Release       gen.MomentString  `json:"release,omitempty"`
	Deadline      gen.MomentString  `json:"deadline,omitempty"`
	Due           gen.MomentString  `json:"due,omitempty"`
	Timing        *gen.Timing       `json:"timing,omitempty"`
	Estimate      *outline.Estimate `json:"estimate,omitempty"`
	Links         []commentLink     `json:"links,omitempty"`
	Interruptible bool              `json:"interruptible,omitempty"`
	Digest        uint32            `json:"digest"`
}

type commentLink struct {
	UID        string   `json:"uid"`
	Type       string   `json:"type"`
	Seconds    float64  `json:"lag_seconds,omitempty"`
	MaxSeconds *float64 `json:"max_lag_seconds,omitempty"`
	// Format is a LagFormat.
	Format int `json:"format,string"`
	// CalendarUID is what the lags count on, unless they are elapsed.
	CalendarUID string `json:"calendar_uid,omitempty"`
}

// digest tells whether the fields that a task's comment stands in for were edited.
func digest(task element) uint32 {
	type linkFields struct{ uid, kind, crossProject, lag, format string }
	var all []linkFields
	for l := range task.All("PredecessorLink") {
		all = append(all, linkFields{l.Get("PredecessorUID"), l.Get("Type"), l.Get("CrossProject"), l.Get("LinkLag"), l.Get("LagFormat")})
	}
	var own []string
	for name := range strings.FieldsSeq("Start Finish Manual ConstraintType ConstraintDate Deadline ActualStart ActualFinish CalendarUID") {
		own = append(own, task.Get(name))
	}
	return crc32.ChecksumIEEE(fmt.Append(nil, all, own))
}

// comment holds a [projectComment], a [taskComment], or the shifts of a day that has more than [mostShifts].
func (w *writer) comment(settings any) string {
	text, err := json.Marshal(settings)
	w.err = cmp.Or(w.err, err)
	return "<!--" + commentMark + commentEscapes.Replace(string(text)) + "-->\n"
}

// commentEscapes has what an XML comment may not hold, and JSON has only inside a string.
var commentEscapes = strings.NewReplacer("--", `-\u002d`, "\ufffe", `\ufffe`, "\uffff", `\uffff`)

// readComment reports whether an element has an export's comment.
func (r *reader) readComment(source element, settings any) bool {
	text, found := source.Comment(commentMark)
	if !found || !r.Within(len(text), 1<<22, "bytes in one comment") || !r.Count(len(text), 1<<25, "bytes of comments") {
		return false
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(settings); err != nil {
		r.Fail("its Tenon settings are damaged; restore or remove that comment: %v", err)
	}
	return r.Err == nil
}
