package couch

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-kivik/kivik/v4"
	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Learner reads a learner's own database, and writes nothing to it.
func (s *Store) Learner(ctx context.Context, userName string) (pipeline.Learner, error) {
	r := learnerReader{Learner: pipeline.NewLearner(userName), courseID: s.courseID}
	r.Seen, r.Unregistered = map[string]bool{}, true
	db := s.client.DB("userdb-" + hex.EncodeToString([]byte(userName)))
	for _, part := range []struct {
		prefix string
		bodies bool
		read   func(rest string, doc gjson.Result)
	}{
		{"CourseRegistrations", true, r.readRegistration},
		{"card_review_", true, r.readReview},
		{"cardH-" + s.courseID + "-", false, func(cardID string, _ gjson.Result) { r.Seen[cardID] = true }},
		{"STRATEGY_STATE::" + s.courseID + "::", true, r.readState},
	} {
		switch err := eachWithPrefix(ctx, db, part.prefix, part.bodies, part.read); {
		case kivik.HTTPStatus(err) == http.StatusNotFound:
			return r.Learner, fmt.Errorf("no learner %s: CouchDB has no database %s. User names are case-sensitive", words.Quote(userName), db.Name())
		case err != nil:
			return r.Learner, s.explain(err, "read the learner's database "+db.Name())
		}
	}
	return r.Learner, nil
}

// eachWithPrefix pages through the documents whose ids have a prefix, and gives read the rest of each id.
func eachWithPrefix(ctx context.Context, db *kivik.DB, prefix string, bodies bool, read func(rest string, doc gjson.Result)) error {
	for start, count := prefix, pageSize; count == pageSize; {
		rows := db.AllDocs(ctx, kivik.Params(map[string]any{
			"startkey": start, "endkey": prefix + "\U0010FFFF", "include_docs": bodies, "limit": pageSize,
		}))
		count = 0
		err := eachRow(rows, bodies, func(id string, doc gjson.Result) {
			read(strings.TrimPrefix(id, prefix), doc)
			start, count = id+"\x00", count+1
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func eachRow(rows *kivik.ResultSet, bodies bool, read func(id string, doc gjson.Result)) error {
	for row, err := range rows.Iterator() {
		var id string
		var body json.RawMessage
		if err == nil {
			id, err = row.ID()
		}
		if err == nil && bodies {
			err = row.ScanDoc(&body)
		}
		if err != nil {
			return err
		}
		read(id, gjson.ParseBytes(body))
	}
	return nil
}

type learnerReader struct {
	pipeline.Learner
	courseID string
}

func (r *learnerReader) readRegistration(rest string, doc gjson.Result) {
	for _, course := range doc.Get("courses").Array() {
		if rest != "" || course.Get("courseID").Str != r.courseID {
			continue
		}
		r.Unregistered = false
		r.Global, _ = content.GlobalScore(course.Get("elo"))
		for tag, rating := range course.Get("elo.tags").Map() {
			r.Tags[tag] = pipeline.Rating{Score: rating.Get("score").Num, Count: rating.Get("count").Num}
		}
		return
	}
}

func (r *learnerReader) readReview(_ string, doc gjson.Result) {
	if doc.Get("courseId").Str != r.courseID {
		return
	}
	review := pipeline.Review{CardID: doc.Get("cardId").Str, ScheduledAt: doc.Get("scheduledAt").Time(), Due: doc.Get("reviewTime").Time()}
	if review.Due.IsZero() {
		// A review without a readable time keeps its card scheduled, and never falls due.
		review.Due = time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC)
	}
	r.Reviews = append(r.Reviews, review)
}

func (r *learnerReader) readState(strategy string, doc gjson.Result) {
	switch strategy {
	case "UserTagPreferenceFilter":
		r.Preferences = map[string]float64{}
		for tag, multiplier := range doc.Get("data.boost").Map() {
			r.Preferences[tag] = multiplier.Num
		}
	case "PrescribedProgress":
		r.Progress, r.PracticeDebt = map[string]pipeline.Progress{}, map[string]time.Time{}
		for id, group := range doc.Get("data.groups").Map() {
			r.Progress[id] = pipeline.Progress{
				Encountered:           jsondoc.Strings(group.Get("encounteredCardIds")),
				SessionsSinceSurfaced: group.Get("sessionsSinceSurfaced").Num,
			}
		}
		for tag, since := range doc.Get("data.practiceDebt").Map() {
			if !since.Time().IsZero() {
				r.PracticeDebt[tag] = since.Time()
			}
		}
	}
}
