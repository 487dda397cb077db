package pipeline

import (
	"math"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// Learner is all that strategies know of a person. Nil maps are empty.
type Learner struct {
	ID      string
	Global  float64
	Tags    map[string]Rating
	Reviews []Review
	Seen    map[string]bool
	// Preferences are multipliers by tag.
	Preferences map[string]float64
	// Progress is by prescribed group, and PracticeDebt says since when a tag has needed practice.
	Progress     map[string]Progress
	PracticeDebt map[string]time.Time
	// Unregistered marks a real user who has not joined the course.
	Unregistered bool
}

// NewLearner returns a learner who has not yet studied the course.
func NewLearner(id string) Learner {
	return Learner{ID: id, Global: content.DefaultElo, Tags: map[string]Rating{}}
}

// Rating is a learner's standing on one tag.
type Rating struct{ Score, Count float64 }

// Mastered returns a rating that meets every threshold.
func Mastered() Rating { return Rating{Score: math.Inf(1), Count: math.Inf(1)} }

// Review is a scheduled review, due or not.
type Review struct {
	CardID           string
	ScheduledAt, Due time.Time
}

// Progress is how far a learner is with a prescribed group.
type Progress struct {
	Encountered           []string
	SessionsSinceSurfaced float64
}
