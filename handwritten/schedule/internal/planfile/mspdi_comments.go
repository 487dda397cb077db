package planfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

// An export keeps in XML comments what MS Project has no place for. Other tools
// drop them on saving, so a file that was edited there is read as theirs alone.
const commentMark = "Tenon settings "

// taskComment stands in for a task's links, constraints and progress, where MS Project's fields only come close.
type taskComment struct {
	Project  string        `json:"project,omitempty"`
	Release  string        `json:"release,omitempty"`
	Deadline string        `json:"deadline,omitempty"`
	Timing   gen.Timing    `json:"timing,omitzero"`
	Links    []commentLink `json:"links,omitempty"`
	Digest   uint32        `json:"digest"`
}

// projectComment has the plan's constraints.
type projectComment struct {
	Constraints *gen.Constraints `json:"constraints"`
	// Written is the file's StartDate, to tell whether that was edited.
	Written string `json:"written"`
}

// digest tells whether the fields that a comment stands in for were edited.
func (t *xmlTask) digest() uint32 {
	return crc32.ChecksumIEEE(fmt.Append(nil, t.PredecessorLink, []string{
		t.Start, t.Finish, t.Manual, t.ConstraintType, t.ConstraintDate, t.Deadline, t.ActualStart, t.ActualFinish, t.CalendarUID,
	}))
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

func comment(settings any) (string, error) {
	text, err := json.Marshal(settings)
	// Two hyphens would end the comment, and can only be inside a string.
	return commentMark + strings.ReplaceAll(string(text), "--", `-\u002d`), err
}

// addComment is silent on a task that its fields state exactly.
func (m *mspdiWriter) addComment(t *xmlTask, row *planview.Row, exactLinks bool) (err error) {
	limits := m.limitsOf(row)
	c := taskComment{Project: *cmp.Or(row.Project, new("")), Release: limits.release, Deadline: limits.deadline, Timing: limits.timing, Digest: t.digest()}
	if exactLinks && c.Project == "" && c.Deadline == "" && reflect.ValueOf(row.Timing()).IsZero() && row.Status == nil {
		return nil
	}
	for _, l := range m.keptLinks(row) {
		out := commentLink{UID: m.taskUIDs[l.From], Type: linkNames[l.Type], Seconds: float64(l.LagSeconds), Format: m.format(m.paceOf(l.Calendar))}
		if l.MaxLag != nil {
			out.MaxSeconds = new(float64(m.Seconds(*l.MaxLag, l.Elapsed)))
		}
		if !l.Elapsed && l.Calendar != m.Clock.Project {
			out.CalendarUID = m.calendarUID(l.Calendar, "")
		}
		c.Links = append(c.Links, out)
	}
	t.Comment, err = comment(c)
	return err
}

// readComment reports whether the text is an export's.
func (r *mspdiReader) readComment(text string, settings any) bool {
	_, text, found := strings.Cut(text, commentMark)
	if !found {
		return false
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(settings); err != nil {
		r.fail("its Tenon settings are damaged; restore or remove that comment: %v", err)
	}
	return true
}

func (r *mspdiReader) applyProjectComment() {
	own := projectComment{Constraints: &gen.Constraints{}}
	if r.exported = r.readComment(r.file.Comment, &own) && own.Constraints != nil; !r.exported {
		return
	}
	c, o := &r.constraints, own.Constraints
	c.TimeUnit, c.TimeZone, c.Rules, c.LevelResources, c.Projects = o.TimeUnit, o.TimeZone, o.Rules, o.LevelResources, o.Projects
	if own.Written == r.file.StartDate {
		c.StartDate = cmp.Or(o.StartDate, c.StartDate)
	}
}

// applyTaskComment reports whether the task has one that still holds.
func (r *mspdiReader) applyTaskComment(t *task, source *xmlTask) bool {
	var c taskComment
	if !r.readComment(source.Comment, &c) {
		return false
	}
	if t.project = c.Project; c.Digest != source.digest() {
		r.notes.add("tasks that were edited since their export follow their fields, not their comments", t.id)
		return false
	}
	c.Timing.IgnoreResourceCalendars = t.timing.IgnoreResourceCalendars
	if t.timing = c.Timing; c.Release != "" {
		t.release = gen.MomentString(c.Release)
	}
	if c.Deadline != "" {
		t.deadline = gen.MomentString(c.Deadline)
	}
	for _, kept := range c.Links {
		from, known := r.predecessor(t, kept.UID)
		if !known {
			continue
		}
		l := link{from: from, lag: kept.Seconds, maxLag: kept.MaxSeconds, pace: r.pace(kept.Format), calendar: r.calendarNames[kept.CalendarUID]}
		if l.kind, known = linkKind(kept.Type); !known {
			r.fail("the link's type %.20q is not FS, SS, FF or SF", kept.Type)
		}
		t.links = append(t.links, l)
	}
	return true
}
