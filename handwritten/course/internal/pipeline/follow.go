package pipeline

import (
	"errors"
	"maps"
	"slices"
	"time"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// Follower runs one learner's pipeline again and again, as their application does while they study.
type Follower struct{ run *run }

// Follow assembles the pipeline for a learner who has yet to start. It fails if every run would.
func Follow(course *content.Course, strategies []*content.Strategy, learnerID string, random Random) (Follower, error) {
	learner := NewLearner(learnerID)
	learner.Seen, learner.Progress = map[string]bool{}, map[string]Progress{}
	r := newRun(course, strategies, Request{Learner: learner, Random: random})
	if failure := r.assemble().Failure; failure != "" {
		return Follower{}, errors.New(failure)
	}
	return Follower{r}, nil
}

// Learner returns the learner, whose ratings and seen cards the caller keeps current.
func (f Follower) Learner() *Learner { return &f.run.Learner }

// Plan returns a session's best cards, less the excluded ones, and keeps what prescribed groups would store.
// It stops short of limit once enough says so.
func (f Follower) Plan(now time.Time, excluded []*content.Card, limit int, enough func([]Scored) bool) []Scored {
	r := f.run
	exclude := func(on bool) {
		for _, card := range excluded {
			r.marks[card.Slot].excluded = on
		}
	}
	exclude(true)
	defer exclude(false)
	r.Now, r.Limit, r.enough, r.workBefore = now, limit, enough, r.work
	ranked, _ := r.session()
	if r.exhausted() {
		r.work += spec.LimitSimulatedSteps
	}
	r.Learner.PracticeDebt = nil
	for _, s := range r.generators {
		if g, ok := s.generator.(*prescribed); ok {
			maps.Copy(r.Learner.Progress, g.progress)
			maps.Copy(g.debt, r.Learner.PracticeDebt)
			r.Learner.PracticeDebt = g.debt
		}
	}
	return ranked
}

// Schedule sets a card's next review, in the place of any that it has.
func (f Follower) Schedule(card *content.Card, now, due time.Time) {
	if r := f.run; f.Scheduled(card) {
		i := slices.IndexFunc(r.reviews, func(old review) bool { return old.card == card })
		r.reviews = slices.Delete(r.reviews, i, i+1)
	}
	f.run.schedule(card, now, due)
}

// Scheduled reports whether a card has a review, due or not.
func (f Follower) Scheduled(card *content.Card) bool { return f.run.marks[card.Slot].scheduled }

// Reviews returns the learner's reviews, in the order in which they were scheduled.
func (f Follower) Reviews() []Review {
	reviews := make([]Review, len(f.run.reviews))
	for i, r := range f.run.reviews {
		reviews[i] = Review{r.card.ID, time.UnixMilli(r.scheduledAt), time.UnixMilli(r.due)}
	}
	return reviews
}

// Due counts the reviews that are due.
func (f Follower) Due(now time.Time) (due int) {
	for _, review := range f.run.reviews {
		if review.due < now.UnixMilli() {
			due++
		}
	}
	return due
}

// WaitsFor returns a prerequisite that keeps a tag locked for the learner as they are now. With none, the tag is open.
func (f Follower) WaitsFor(tag *content.Tag) (prerequisite string, locked bool) {
	for _, s := range f.run.filters {
		if h, ok := s.filter.(*hierarchy); ok {
			for _, needed := range h.gates[tag.Index].needs {
				f.run.work += len(needed.entries)
				if !needed.masteredBy(&f.run.Learner) {
					return needed.name, true
				}
			}
		}
	}
	return "", false
}

// Work returns the steps that the plans have taken so far. One is about what it costs to score a card.
func (f Follower) Work() int { return f.run.work }
