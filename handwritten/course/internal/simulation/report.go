package simulation

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// never sorts after every day.
const never = math.MaxInt16

// Report sums a class up. With a baseline, it says what differs from that.
func (c *Class) Report(baseline *Class) spec.SimulateLearnersOutput {
	out := spec.SimulateLearnersOutput{Model: c.model(), Totals: c.totals(), Daily: c.daily()}
	out.ShownWhileLocked = out.Totals.ShownWhileLocked
	for _, tag := range c.course.Tags() {
		if tag.Count() == 0 {
			continue
		}
		progress := c.progress(tag)
		if baseline != nil {
			without := baseline.progress(tag)
			progress.Without = &spec.TagBaseline{FirstSeenDay: without.FirstSeenDay, UnlockedDay: without.UnlockedDay}
		}
		out.Tags = append(out.Tags, progress)
	}
	slices.SortStableFunc(out.Tags, func(a, b spec.TagProgress) int {
		return cmp.Or(compareDays(a.UnlockedDay, b.UnlockedDay), compareDays(a.FirstSeenDay, b.FirstSeenDay),
			cmp.Compare(c.meanElo(c.course.Tag(a.Name)), c.meanElo(c.course.Tag(b.Name))))
	})
	for _, tag := range out.Tags {
		if tag.FirstSeenDay == nil {
			out.NeverReached = append(out.NeverReached, tag.Name)
		}
		if tag.UnlockedDay == nil {
			out.NeverUnlocked = append(out.NeverUnlocked, tag.Name)
		}
	}
	out.Findings = c.findings(&out)
	if baseline != nil {
		out.Draft = &spec.DraftComparison{Without: baseline.totals()}
		out.Draft.Summary = compare(&out)
	}
	return out
}

func (c *Class) model() string {
	pupil := "ability and the card's rating decide an answer, with learning and forgetting"
	if c.Accuracy != nil {
		pupil = fmt.Sprintf("every attempt is right with a chance of %s", words.Number(*c.Accuracy))
	}
	return "Sessions, ratings and review intervals are vue-skuilder's, for fill-in cards. The pupils are Tenon's own model, fitted to no real class: " +
		pupil + ". Each starts from the stored card ratings. Use the days to compare designs, not as a forecast."
}

func compareDays(a, b *int64) int { return cmp.Compare(codec.Or(a, never), codec.Or(b, never)) }

func round(x float64) float64 { return math.Round(x*10) / 10 }

func (c *Class) mean(of func(*record) float64) (mean float64) {
	for _, pupil := range c.pupils {
		mean += of(pupil)
	}
	return mean / float64(len(c.pupils))
}

func (c *Class) sorted(of func(*record) float64) []float64 {
	values := make([]float64, len(c.pupils))
	for i, pupil := range c.pupils {
		values[i] = of(pupil)
	}
	slices.Sort(values)
	return values
}

// percentile goes by the nearest rank, so that it is always some pupil's value.
func percentile(sorted []float64, percent int) float64 {
	return sorted[(percent*len(sorted)+99)/100-1]
}

func (c *Class) median(of func(*record) float64) float64 { return percentile(c.sorted(of), 50) }

func (c *Class) meanElo(tag *content.Tag) float64 { return c.tagElos[tag.Index] }

func tagElos(course *content.Course) []float64 {
	means := make([]float64, len(course.Tags()))
	for _, tag := range course.Tags() {
		cards := tag.Cards()
		for _, card := range cards {
			means[tag.Index] += card.Elo / float64(len(cards))
		}
	}
	return means
}

func (c *Class) progress(tag *content.Tag) spec.TagProgress {
	// days returns the median, the 10th and 90th percentiles, and how many pupils have a day.
	days := func(of func(tagRecord) int16) (*int64, []*int64, int64) {
		sorted := c.sorted(func(r *record) float64 { return float64(cmp.Or(of(r.tags[tag.Index]), never)) })
		day := func(percent int) *int64 {
			if day := percentile(sorted, percent); day != never {
				return new(int64(day))
			}
			return nil
		}
		count, _ := slices.BinarySearch(sorted, never)
		return day(50), []*int64{day(10), day(90)}, int64(count)
	}
	p := spec.TagProgress{Name: tag.Name, Cards: int64(tag.Count())}
	p.FirstSeenDay, p.FirstSeenSpread, p.ReachedBy = days(func(t tagRecord) int16 { return t.firstSeen })
	p.UnlockedDay, p.UnlockedSpread, p.UnlockedBy = days(func(t tagRecord) int16 { return t.unlocked })
	p.FirstSeenUnlockedDay, _, _ = days(func(t tagRecord) int16 { return t.firstSeenOpen })
	p.ShownWhileLocked = round(c.mean(func(r *record) float64 { return float64(r.tags[tag.Index].locked) }))
	return p
}

func (c *Class) daily() []spec.DailyLoad {
	daily := make([]spec.DailyLoad, c.Days)
	for i := range daily {
		mean := func(of func(dayRecord) float64) float64 {
			return round(c.mean(func(r *record) float64 { return of(r.days[i]) }))
		}
		daily[i] = spec.DailyLoad{
			Day: int64(i + 1), NewCards: mean(func(d dayRecord) float64 { return d.newCards }), Reviews: mean(func(d dayRecord) float64 { return d.reviews }),
			Overdue: mean(func(d dayRecord) float64 { return d.overdue }), Minutes: mean(func(d dayRecord) float64 { return d.minutes }),
		}
	}
	return daily
}

func (c *Class) totals() spec.ClassTotals {
	term := func(of func(dayRecord) float64) float64 {
		return c.mean(func(r *record) (sum float64) {
			for _, day := range r.days {
				sum += of(day)
			}
			return sum
		})
	}
	return spec.ClassTotals{
		CardsSeen:        round(c.mean(func(r *record) float64 { return r.cardsSeen })),
		Reviews:          round(term(func(d dayRecord) float64 { return d.reviews })),
		ShownWhileLocked: round(c.mean(func(r *record) float64 { return r.locked })),
		Accuracy:         math.Round(100*c.mean(func(r *record) float64 { return r.known / max(1, r.showings) })) / 100,
		FinalElo:         math.Round(c.mean(func(r *record) float64 { return r.finalElo })),
		MinutesPerDay:    round(term(func(d dayRecord) float64 { return d.minutes }) / float64(c.Days)),
	}
}

func sayDay(day *int64) string {
	if day == nil {
		return "never"
	}
	return fmt.Sprint("day ", *day)
}

func compare(out *spec.SimulateLearnersOutput) string {
	var moved []string
	for _, tag := range out.Tags {
		if compareDays(tag.FirstSeenDay, tag.Without.FirstSeenDay) != 0 {
			moved = append(moved, fmt.Sprintf("%s from %s to %s", words.Quote(tag.Name), sayDay(tag.Without.FirstSeenDay), sayDay(tag.FirstSeenDay)))
		}
	}
	order := "The draft changes no tag's first day."
	if moved != nil {
		order = "The draft moves the first sight of " + strings.Join(words.Cap(moved, words.Listed), ", ") + "."
	}
	with, without := out.Totals, out.Draft.Without
	return fmt.Sprintf("%s A pupil sees %v cards (%v without it), gets %.0f%% right at first try (%.0f%%), and is shown %v while they are locked (%v).",
		order, with.CardsSeen, without.CardsSeen, 100*with.Accuracy, 100*without.Accuracy, with.ShownWhileLocked, without.ShownWhileLocked)
}
