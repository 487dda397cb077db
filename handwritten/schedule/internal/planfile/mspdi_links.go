package planfile

import (
	"cmp"
	"math"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// predecessor returns the id of a task that is in the file and active.
func (r *mspdiReader) predecessor(t *task, uid string) (id string, known bool) {
	if id, known = r.ids[uid]; r.sources[uid] == nil {
		r.notes.add("links from tasks that are not in the file were left out", uid+" to "+t.id)
	}
	return id, known
}

func (r *mspdiReader) linkType(source xmlLink) model.LinkType {
	code := r.number("the link's Type", source.Type, 1)
	if code < 0 || code > 3 {
		r.fail("the link's Type %v is not 0 (FF), 1 (FS), 2 (SF) or 3 (SS)", code)
		return model.FS
	}
	kind, _ := linkKind(mspdiLinkTypes[int(code)])
	return kind
}

func (r *mspdiReader) readLink(t *task, successor *xmlTask, source xmlLink) {
	uid := strings.TrimSpace(source.PredecessorUID)
	from, known := r.predecessor(t, uid)
	if !known {
		r.bridge(t, source)
		return
	}
	l := link{from: from, kind: r.linkType(source), lag: r.number("LinkLag", source.LinkLag, 0), pace: r.pace(source.LagFormat)}
	if format := r.format(source.LagFormat); format == formatPercent || format == formatPercent+1 {
		l.lag = math.Round(l.lag / 100 * r.seconds("the predecessor's Duration", r.sources[uid].Duration))
		l.pace = cmp.Or(r.pace(r.sources[uid].DurationFormat), l.pace)
	} else {
		l.lag *= tenthOfMinute
	}
	l.calendar = r.calendarNames[successor.CalendarUID]
	t.links = append(t.links, l)
}

// maxBridged bounds the links that one link from an inactive task is followed through.
const maxBridged = 100

// bridge follows finish-to-start links through inactive tasks, as MS Project does from
// 2013 on. The file does not say which version saved it, but its dates show whether it did so.
func (r *mspdiReader) bridge(t *task, first xmlLink) {
	open, seen := []xmlLink{first}, map[*xmlTask]bool{nil: true}
	for next := 0; next < min(len(open), maxBridged); next++ {
		uid := strings.TrimSpace(open[next].PredecessorUID)
		source := r.sources[uid]
		if seen[source] || r.linkType(open[next]) != model.FS {
			continue
		}
		seen[source] = true
		if from, active := r.ids[uid]; !active {
			open = append(open, source.PredecessorLink[:min(len(source.PredecessorLink), maxBridged)]...)
		} else if finish := r.date("Finish", source.Finish); finish != 0 && finish <= t.stored.From && from != t.id {
			t.addLink(link{from: from})
			r.notes.add("links through inactive tasks were joined up", from+" to "+t.id)
		}
	}
}
