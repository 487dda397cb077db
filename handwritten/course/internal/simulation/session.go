package simulation

import (
	"math"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
)

// The constants of vue-skuilder's session.
const (
	queueLength     = 20
	lowWater        = 3
	goodScore       = 0.1
	failedEvery     = 4
	cleanUpSlack    = 20 * time.Second
	shortestShowing = 2 * time.Second
	attemptsPerShow = 3
	showingsPerCard = 2
)

// answerer stands for the person at the screen.
type answerer interface {
	// meet is told of a card before its first attempt in a showing.
	meet(card *content.Card, now time.Time, s showing)
	attempt(card *content.Card) (right bool, taken time.Duration)
	// leave is told whether the first attempt was right.
	leave(card *content.Card, now time.Time, knew bool)
}

// showing is a card's turn on the screen.
type showing struct {
	card *content.Card
	// review says that the card came up as a review. earlier counts its showings in this session.
	review  bool
	earlier int
	// spent and attempts are of the whole session.
	spent    time.Duration
	attempts int
}

// student is one learner's state in vue-skuilder. They have their own copy of the course, whose ratings they move.
type student struct {
	pipeline.Follower
	course   *content.Course
	answerer answerer
	global   pipeline.Rating
	// cards is by slot, and nil until a card is first shown.
	cards []*cardState
	// enough cuts short a plan whose end would never be seen.
	enough func([]pipeline.Scored) bool
}

type cardState struct {
	rating  cardRating
	history history
}

func newStudent(course *content.Course, strategies []*content.Strategy, id string, random pipeline.Random) (*student, error) {
	s := &student{course: course.Fork(), global: pipeline.Rating{Score: content.DefaultElo}, cards: make([]*cardState, course.Slots()), enough: isShortLived}
	var err error
	s.Follower, err = pipeline.Follow(s.course, strategies, id, random)
	return s, err
}

// session is one sitting.
type session struct {
	*student
	now, end     time.Time
	queue, shown []*content.Card
	failed       []showing
	// good counts the queue's cards that scored well, and sinceFailed the draws since the failed list changed.
	good, sinceFailed int
}

// study runs a session, and returns when it ended. It stops early if proceed returns an error.
func (s *student) study(start time.Time, length time.Duration, proceed func() error) (time.Time, error) {
	session := &session{student: s, now: start, end: start.Add(length)}
	session.land(session.plan(), false)
	for {
		next, more := session.next()
		if err := proceed(); err != nil || !more {
			return session.now, err
		}
		// vue-skuilder drops an id that is no card.
		if next.card.Exists {
			session.show(next)
		}
	}
}

func (s *session) left() time.Duration { return s.end.Sub(s.now) }

func (s *session) plan() []pipeline.Scored {
	return s.Plan(s.now, append(s.shown, s.queue[:min(1, len(s.queue))]...), queueLength, s.enough)
}

// isShortLived reports that a plan has so few good cards that it will be replaced after one draw, and enough
// cards that it will not be merged instead. Nobody would see the rest of it.
func isShortLived(plan []pipeline.Scored) bool {
	return len(plan) > lowWater+1 && plan[lowWater].Score < goodScore
}

func (s *session) land(plan []pipeline.Scored, merge bool) {
	var front []*content.Card
	if s.good = 0; !merge {
		s.queue = nil
	}
	for _, scored := range plan {
		if scored.Score >= goodScore {
			s.good++
		}
		if !slices.Contains(s.queue, scored.Card) {
			front = append(front, scored.Card)
		}
	}
	s.queue = append(front, s.queue...)
}

// next starts at most one replan, which lands after the draw and before the answer.
func (s *session) next() (next showing, more bool) {
	merge := len(s.queue) <= lowWater && s.left() > 0
	if merge || s.good <= lowWater && len(s.queue) > 0 {
		plan := s.plan()
		if len(s.queue)+len(s.failed) == 0 {
			s.land(plan, merge)
		} else {
			defer s.land(plan, merge)
		}
	}
	switch {
	case len(s.failed) == 0 && (len(s.queue) == 0 || s.left() < shortestShowing):
		return next, false
	case len(s.failed) > 0 && (len(s.queue) == 0 || s.sinceFailed >= failedEvery || s.left()-s.cleanUpTime() <= cleanUpSlack):
		next, s.failed, s.sinceFailed = s.failed[0], s.failed[1:], 0
		return next, true
	}
	card := s.queue[0]
	s.queue, s.shown, s.good, s.sinceFailed = s.queue[1:], append(s.shown, card), max(0, s.good-1), s.sinceFailed+1
	return showing{card: card, review: s.Scheduled(card)}, true
}

func (s *session) cleanUpTime() (total time.Duration) {
	for _, failed := range s.failed {
		total += failed.spent / time.Duration(failed.attempts)
	}
	return total
}

func (s *session) show(turn showing) {
	card, began := turn.card, s.now
	if s.cards[card.Slot] == nil {
		s.cards[card.Slot], s.Learner().Seen[card.ID] = &cardState{rating: ratingOf(card)}, true
	}
	state := s.cards[card.Slot]
	s.answerer.meet(card, began, turn)
	turn.earlier++
	right, taken, attempts := false, time.Duration(0), 0
	for !right && attempts < attemptsPerShow {
		right, taken = s.answerer.attempt(card)
		s.now, turn.spent, turn.attempts = s.now.Add(taken), turn.spent+taken, turn.attempts+1
		state.history.record(began, right)
		if attempts++; attempts == 1 && !right {
			s.rate(card, 0)
		}
	}
	knew := right && attempts == 1
	switch {
	case knew:
		s.rate(card, 0.5+speed(taken)/2)
		if !card.HasTag(pipeline.SkipTag) {
			s.Schedule(card, s.now, s.now.Add(time.Duration(math.Round(1000*state.history.interval(speed(taken))))*time.Millisecond))
		}
	case !right && turn.earlier >= showingsPerCard:
		s.rate(card, 0)
	default:
		s.failed, s.sinceFailed = append(s.failed, turn), 0
	}
	s.answerer.leave(card, s.now, knew)
}

func (s *student) rate(card *content.Card, result float64) {
	learner, rating := s.Learner(), &s.cards[card.Slot].rating
	rate(&s.global, learner.Tags, rating, result)
	learner.Global = s.global.Score
	s.course.Rerate(card, rating.global.Score)
}
