package simulation

import (
	"fmt"
	"math"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// findings says what goes wrong for the class, why, and what to do about it.
func (c *Class) findings(out *spec.SimulateLearnersOutput) []string {
	var all []string
	for _, lock := range authoring.Locks(c.course, nil, nil, c.strategies...) {
		all = append(all, lock+". Correct the draft; for a stored strategy, use "+authoring.WithdrawCall)
	}
	all = append(all, authoring.UnratedWarnings(c.course, c.strategies)...)
	all = append(all, c.shutGates(out)...)
	all = slices.DeleteFunc(append(all, c.lockedCards(out), c.unreached(out), c.runsOut(out), c.backlog(out), c.tooHard(out)), func(s string) bool { return s == "" })
	if len(all) == 0 {
		return []string{"Nothing stands out: the median pupil reaches every tag, meets no locked card, and keeps up with reviews."}
	}
	for i, finding := range all {
		all[i] = strings.ToUpper(finding[:1]) + finding[1:] + "."
	}
	return all
}

// shutGates explains the first gates that do not open, in the order of the ladder.
func (c *Class) shutGates(out *spec.SimulateLearnersOutput) (findings []string) {
	const most = 4
	gates := pipeline.Gates(c.strategies)
	for _, name := range out.NeverUnlocked[:min(len(out.NeverUnlocked), most)] {
		index, blamed, votes := c.course.Tag(name).Index, int32(-1), map[int32]int{}
		for _, pupil := range c.pupils {
			if t := pupil.tags[index]; t.unlocked == 0 {
				if votes[t.waitsFor]++; votes[t.waitsFor] > votes[blamed] {
					blamed = t.waitsFor
				}
			}
		}
		if blamed >= 0 {
			needed := c.course.Tags()[blamed]
			entry := gates[name][slices.IndexFunc(gates[name], func(p spec.Prerequisite) bool { return p.Tag == needed.Name })]
			findings = append(findings, fmt.Sprintf("%s does not unlock in %s: it waits for %s, %s", words.Quote(name), words.Count(c.Days, "day"),
				words.Quote(needed.Name), c.whyNotMastered(needed, entry.MasteryThreshold, slices.Contains(out.NeverUnlocked, needed.Name))))
		}
	}
	return findings
}

func (c *Class) whyNotMastered(tag *content.Tag, threshold *spec.MasteryThreshold, lockedToo bool) string {
	attempts := c.median(func(r *record) float64 { return float64(r.tags[tag.Index].attempts) })
	score := c.median(func(r *record) float64 { return float64(r.tags[tag.Index].score) })
	switch few := attempts < threshold.MinCountOrDefault(); {
	case tag.Count() == 0:
		return "which no card has. Tag some cards with it"
	case few && tag.Unrated > 0:
		return "whose cards have no rating for it. Call " + authoring.RepairCall
	case few && lockedToo:
		return "which stays locked itself. Open that gate first"
	case few:
		return fmt.Sprintf("on which the median pupil makes %.0f of the %v attempts needed. It has %s, and a card comes back only when its review is due: lower minCount, or add cards",
			attempts, threshold.MinCountOrDefault(), words.Count(tag.Count(), "card"))
	case threshold != nil && threshold.MinElo != nil:
		return fmt.Sprintf("on which the median pupil's rating ends at %.0f, and minElo is %v. Easy cards barely raise a rating: lower minElo, or add harder cards", score, *threshold.MinElo)
	}
	return "on which a pupil's rating must reach their global one, since the gate has no masteryThreshold. Give it a minCount"
}

func (c *Class) lockedCards(out *spec.SimulateLearnersOutput) string {
	var tags []string
	for _, tag := range out.Tags {
		if tag.ShownWhileLocked > 0 {
			tags = append(tags, tag.Name)
		}
	}
	if tags == nil {
		return ""
	}
	finding := fmt.Sprintf("a pupil is shown %v cards while they are locked, of %s. A locked card keeps 2%% of its score, and ", out.Totals.ShownWhileLocked, words.List(tags))
	affected := c.mean(func(r *record) float64 { return min(1, r.locked) })
	if left := c.mean(func(r *record) float64 { return r.openCardsLeft }) / affected; left > queueLength {
		return finding + fmt.Sprintf("the %.0f open cards that are left lose to it: only the 500 cards rated nearest the pupil compete, and one 600 points away scores less than that. "+
			"Rate the early cards nearer 1000, where pupils start, and the later ones higher", left)
	}
	return finding + "comes up when the queue of 20 runs short of open cards. Add cards to the tags that come first, lower minCount, or shorten the sessions"
}

func (c *Class) unreached(out *spec.SimulateLearnersOutput) string {
	open := slices.DeleteFunc(slices.Clone(out.NeverReached), func(name string) bool { return slices.Contains(out.NeverUnlocked, name) })
	if len(open) == 0 {
		return ""
	}
	finding := "the median pupil never meets " + words.List(open) + ", although open: "
	const far = 200
	if elo := c.meanElo(c.course.Tag(open[0])); math.Abs(elo-out.Totals.FinalElo) > far {
		return finding + fmt.Sprintf("the cards of %s are rated about %.0f, and pupils end at %.0f, so nearer cards come first. Rate them nearer, or list some in a prescribed strategy",
			words.Quote(open[0]), elo, out.Totals.FinalElo)
	}
	return finding + fmt.Sprintf("there is time for %v of the %d cards, and others score higher. Give more time, or favour these tags with relativePriority",
		out.Totals.CardsSeen, len(c.course.Cards()))
}

func (c *Class) runsOut(out *spec.SimulateLearnersOutput) string {
	short := slices.IndexFunc(out.Daily, func(day spec.DailyLoad) bool { return day.Minutes < c.Minutes/2-0.05 })
	if short < 0 {
		return ""
	}
	return fmt.Sprintf("the cards run out on day %d: those answered right are waiting for their reviews, so sessions last %v of the %v minutes on average. Add cards, or shorten the sessions",
		short+1, out.Totals.MinutesPerDay, c.Minutes)
}

func (c *Class) backlog(out *spec.SimulateLearnersOutput) string {
	lastWeek := out.Daily[max(0, len(out.Daily)-7):]
	var fresh, reviews, overdue float64
	for _, day := range lastWeek {
		fresh, reviews, overdue = fresh+day.NewCards, reviews+day.Reviews, overdue+day.Overdue
	}
	// Some reviews always wait, since a new card can outscore them.
	if overdue <= max(3*reviews, 40*float64(len(lastWeek))) {
		return ""
	}
	return fmt.Sprintf("reviews pile up: in the last days %.0f are still due after a session, which has %.0f reviews and %.0f new cards. "+
		"Lengthen the sessions, or favour reviews with an srs strategy of a lower healthyBacklog", overdue/float64(len(lastWeek)), reviews/float64(len(lastWeek)), fresh/float64(len(lastWeek)))
}

func (c *Class) tooHard(out *spec.SimulateLearnersOutput) string {
	if c.Accuracy != nil || out.Totals.Accuracy >= 0.6 || out.Totals.CardsSeen == 0 {
		return ""
	}
	return fmt.Sprintf("only %.0f%% of first attempts are right: the cards are rated far above a new pupil's 1000. Add easier cards, or lower the ratings if they overstate the difficulty", 100*out.Totals.Accuracy)
}
