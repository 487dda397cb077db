// Package simulation lets model pupils study a course day after day. The sessions, ratings and review
// intervals are vue-skuilder's, around the pipeline that previews use; the pupil is Tenon's own. Start at [Run].
package simulation

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
)

// Settings describe a class and its term.
type Settings struct {
	Days, Learners int
	Minutes        float64
	// Accuracy, unless nil, is the chance of every answer.
	Accuracy *float64
	Seed     int64
}

// firstSession is when day 1 starts. Only the gaps between times matter.
var firstSession = time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC)

// Class is how each pupil fared under one set of strategies.
type Class struct {
	Settings
	course     *content.Course
	strategies []*content.Strategy
	// tagElos are the mean ratings of each tag's cards.
	tagElos []float64
	pupils  []*record
}

// The steps that it takes to set a pupil up, for each card and each tag of the course.
const setUpCard, setUpTag = 6, 20

var errTooManySteps = fmt.Errorf("the simulation takes more than the limit of %d steps on this course; ask for fewer learners, days or minutes", spec.LimitSimulatedSteps)

// Run lets the same pupils study under each set of strategies. The course must not change meanwhile.
// progress is told the sessions done, from any goroutine.
func Run(ctx context.Context, course *content.Course, settings Settings, sets [][]*content.Strategy, progress func(done, total int)) ([]*Class, error) {
	sessions := len(sets) * settings.Learners * settings.Days
	if minutes := float64(sessions) * settings.Minutes; minutes > spec.LimitSimulatedMinutes {
		return nil, fmt.Errorf("learners times days times minutesPerDay, doubled with a draft, is %.0f, and the limit is %d; ask for fewer learners",
			minutes, spec.LimitSimulatedMinutes)
	}
	// Each pupil has an equal share of the steps, so the first one shows if there will be too many.
	share := spec.LimitSimulatedSteps/max(2, len(sets)*settings.Learners) - setUpCard*course.Slots() - setUpTag*len(course.Tags())
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	proceed := func(steps int) error {
		if steps > share {
			return errTooManySteps
		}
		return ctx.Err()
	}
	var classes []*Class
	for _, strategies := range sets {
		class := &Class{settings, course, strategies, tagElos(course), make([]*record, settings.Learners)}
		classes = append(classes, class)
		for i := range class.pupils {
			group.Go(func() (err error) {
				class.pupils[i], err = class.teach(i, proceed, func() { progress(int(done.Add(1)), sessions) })
				return err
			})
		}
	}
	return classes, group.Wait()
}

// teach takes one pupil through the term. Their draws depend on the seed and their number alone.
func (c *Class) teach(number int, proceed func(steps int) error, sessionDone func()) (*record, error) {
	if err := proceed(0); err != nil {
		return nil, err
	}
	source := func(stream int) *rand.PCG {
		seed := sha256.Sum256(fmt.Append(nil, c.Seed, number, stream))
		return rand.NewPCG(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:]))
	}
	student, err := newStudent(c.course, c.strategies, fmt.Sprintf("pupil-%d-%d", c.Seed, number+1), drawsFrom(source(0)))
	if err != nil {
		return nil, err
	}
	tags := student.course.Tags()
	o := &observer{pupil: newPupil(rand.New(source(1)), c.Accuracy, len(tags)), student: student, record: &record{tags: make([]tagRecord, len(tags))}}
	student.answerer = o
	for day := range c.Days {
		start := firstSession.AddDate(0, 0, day)
		o.days, o.today = append(o.days, dayRecord{}), nil
		o.noteOpenGates()
		end, err := student.study(start, time.Duration(c.Minutes*float64(time.Minute)), func() error { return proceed(student.Work() + o.work) })
		if err != nil {
			return nil, err
		}
		o.noteOpenGates()
		o.days[day].minutes, o.days[day].overdue = end.Sub(start).Minutes(), float64(student.Due(end))
		sessionDone()
	}
	o.cardsSeen, o.finalElo = float64(len(o.memories)), student.global.Score
	for _, tag := range tags {
		rating := student.Learner().Tags[tag.Name]
		o.tags[tag.Index].attempts, o.tags[tag.Index].score = float32(rating.Count), float32(rating.Score)
	}
	return o.record, nil
}

// drawsFrom cuts each of a source's numbers in four, since a plan draws 2,000 and needs few digits of each.
func drawsFrom(source *rand.PCG) pipeline.Random {
	return func(draws []float64) {
		var bits uint64
		for i := range draws {
			if i%4 == 0 {
				bits = source.Uint64()
			}
			draws[i], bits = (float64(uint16(bits))+0.5)/(1<<16), bits>>16
		}
	}
}

// record is one pupil's term.
type record struct {
	days []dayRecord
	tags []tagRecord

	cardsSeen, finalElo, showings, known, locked float64
	// openCardsLeft counts the cards that could have come up when a locked one first did.
	openCardsLeft float64
}

type dayRecord struct{ newCards, reviews, overdue, minutes float64 }

// tagRecord's days count from 1, and are 0 for never.
type tagRecord struct {
	firstSeen, firstSeenOpen, unlocked int16
	// waitsFor is the index of a prerequisite that was last seen to keep it locked, or -1 if no tag has that name.
	waitsFor                int32
	locked, attempts, score float32
}

// observer answers as its pupil does, and keeps their record.
type observer struct {
	*pupil
	*record
	student *student
	today   []*content.Card
	work    int
}

func (o *observer) day() int16 { return int16(len(o.days)) }

// isOpen looks at a tag's gate, and notes the day when it is first open.
func (o *observer) isOpen(tag *content.Tag) bool {
	t := &o.tags[tag.Index]
	name, locked := o.student.WaitsFor(tag)
	if locked {
		if t.waitsFor = -1; o.student.course.Tag(name) != nil {
			t.waitsFor = int32(o.student.course.Tag(name).Index)
		}
	} else if t.unlocked == 0 {
		t.unlocked = o.day()
	}
	return !locked
}

func (o *observer) noteOpenGates() {
	for _, tag := range o.student.course.Tags() {
		if o.tags[tag.Index].unlocked == 0 {
			o.isOpen(tag)
		}
	}
}

func (o *observer) meet(card *content.Card, now time.Time, turn showing) {
	const stepsPerShowing = 20
	o.pupil.meet(card, now)
	o.work += stepsPerShowing + 2*len(o.student.cards[card.Slot].rating.tags)
	if turn.earlier > 0 {
		return
	}
	if today := &o.days[len(o.days)-1]; turn.review {
		today.reviews++
	} else {
		today.newCards++
	}
	o.today = append(o.today, card)
	open := true
	for _, tag := range card.Tags {
		if !o.isOpen(tag) {
			open = false
			o.tags[tag.Index].locked++
		}
	}
	for _, tag := range card.Tags {
		t := &o.tags[tag.Index]
		if t.firstSeen == 0 {
			t.firstSeen = o.day()
		}
		if t.firstSeenOpen == 0 && open {
			t.firstSeenOpen = o.day()
		}
	}
	if !open {
		if o.locked++; o.locked == 1 {
			o.openCardsLeft = o.countOpenCards()
		}
	}
}

func (o *observer) countOpenCards() (count float64) {
	shut := make([]bool, len(o.tags))
	for _, tag := range o.student.course.Tags() {
		shut[tag.Index] = !o.isOpen(tag)
	}
	for _, card := range o.student.course.Cards() {
		if !o.student.Scheduled(card) && !slices.Contains(o.today, card) && !slices.ContainsFunc(card.Tags, func(tag *content.Tag) bool { return shut[tag.Index] }) {
			count++
		}
	}
	return count
}

func (o *observer) leave(card *content.Card, now time.Time, knew bool) {
	o.pupil.leave(card, now, knew)
	if o.showings++; knew {
		o.known++
	}
}
