// Package mspdi reads and writes MS Project's XML. Start at [Read] and [Write].
package mspdi

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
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
var linkTypes = [...]outline.LinkType{outline.FF, outline.FS, outline.SF, outline.SS}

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
	Format string `json:"format"`
	// CalendarUID is what the lags count on, unless they are elapsed.
	CalendarUID string `json:"calendar_uid,omitempty"`
}

// shiftsComment has a day's shifts, where they are more than [mostShifts].
type shiftsComment []calendar.Shift

// getter gives the text of an element's child, in a file that is being read or written.
type getter interface{ Get(name string) string }

// digest tells whether the fields that a task's comment stands in for were edited.
func digest[T getter](task T, links []T) uint32 {
	type linkFields struct{ uid, kind, crossProject, lag, format string }
	var all []linkFields
	for _, l := range links {
		all = append(all, linkFields{l.Get("PredecessorUID"), l.Get("Type"), l.Get("CrossProject"), l.Get("LinkLag"), l.Get("LagFormat")})
	}
	var own []string
	for name := range strings.FieldsSeq("Start Finish Manual ConstraintType ConstraintDate Deadline ActualStart ActualFinish CalendarUID") {
		own = append(own, task.Get(name))
	}
	return crc32.ChecksumIEEE(fmt.Append(nil, all, own))
}

// readComment reports whether an element has an export's comment.
func readComment[T projectComment | taskComment | shiftsComment](r *reader, source element, settings *T) bool {
	text, found := source.Comment(commentMark)
	if !found {
		return false
	}
	if r.commentBytes += len(text); !r.Within(len(text), 1<<22, "bytes in one comment") || !r.Within(r.commentBytes, 1<<25, "bytes of comments") {
		return false
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(settings); err != nil {
		r.Fail("its Tenon settings are damaged; restore or remove that comment: %v", err)
	}
	return r.Err == nil
}
