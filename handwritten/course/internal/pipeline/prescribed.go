package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// mapWork is the work of a card that goes through maps, beside that of one which goes through tables.
const mapWork = 4

// prescribed proposes each group's targets, the cards that would unlock them, and drills.
type prescribed struct {
	*run
	groups []spec.PrescribedGroup

	gates     map[string][]spec.Prerequisite
	proposals []proposal
	emitted   map[string]bool
	// progress and debt are what a real session would store after the latest run.
	progress map[string]Progress
	debt     map[string]time.Time
}

// Gates returns the prerequisites of each tag in all the strategies together.
func Gates(strategies []*content.Strategy) map[string][]spec.Prerequisite {
	gates := map[string][]spec.Prerequisite{}
	for _, strategy := range strategies {
		if hierarchy, ok := strategy.Config().Config.(*spec.HierarchyDefinitionConfig); ok {
			for tag, entries := range hierarchy.Prerequisites {
				gates[tag] = append(gates[tag], entries...)
			}
		}
	}
	return gates
}

// GroupID returns the id of the group at an index of its config.
func GroupID(group spec.PrescribedGroup, index int) string {
	if group.ID != nil && strings.TrimSpace(*group.ID) != "" {
		return *group.ID
	}
	return fmt.Sprintf("group-%d", index+1)
}

func (g *prescribed) propose(into []proposal) []proposal {
	g.proposals, g.emitted, g.progress, g.debt = into, map[string]bool{}, map[string]Progress{}, map[string]time.Time{}
	for i, group := range g.groups {
		if len(group.TargetCardIDs) > 0 && !g.exhausted() {
			id, before := GroupID(group, i), len(g.proposals)
			g.proposeGroup(id, &group)
			progress := g.Learner.Progress[id]
			if progress.SessionsSinceSurfaced++; len(g.proposals) > before {
				progress.SessionsSinceSurfaced = 0
			}
			g.progress[id], g.work = progress, g.work+mapWork*(len(group.TargetCardIDs)+len(group.SupportCardIDs))
			g.proposePractice(&group)
		}
	}
	slices.SortStableFunc(g.proposals, func(a, b proposal) int { return content.CollateCards(a.Card, b.Card) })
	return g.proposals
}

func (g *prescribed) proposeGroup(id string, group *spec.PrescribedGroup) {
	progress := g.Learner.Progress[id]
	encountered := words.Set(progress.Encountered)
	pending := slices.DeleteFunc(g.unused(group.TargetCardIDs), func(id string) bool { return encountered[id] })
	open, supportTags := g.partition(pending, group.HierarchyWalk)
	stale := max(0, progress.SessionsSinceSurfaced-group.FreshnessWindowSessionsOrDefault())

	pressure := min(8, 1+0.75*stale+min(2, 0.1*float64(len(pending))))
	g.emit(open, group.MaxDirectTargetsPerRunOrDefault(), pressure, "as a target of group "+words.Quote(id))

	blocked := len(pending) - len(open)
	if blocked == 0 {
		return
	}
	support := min(4, 1+0.5*stale+min(1.5, 0.15*float64(blocked)))
	limit, reason := group.MaxSupportCardsPerRunOrDefault(), "to help unlock a target of group "+words.Quote(id)
	if authored := g.unused(group.SupportCardIDs); len(authored) > 0 {
		g.emit(authored, limit, 0.8*support, reason)
	} else {
		found := g.find(supportTags, words.Set(slices.Concat(group.TargetCardIDs, group.SupportCardIDs)), limit)
		g.emit(content.IDs(found), limit, 12*support, reason)
	}
	for _, tag := range supportTags {
		g.boosts = append(g.boosts, Boost{tag, support})
	}
}

// partition returns the targets that are not blocked, and the tags that would unblock the others.
func (g *prescribed) partition(targets []string, walk *spec.HierarchyWalk) (open, supportTags []string) {
	blocking := map[*content.Tag]bool{}
	for _, id := range targets {
		card, blocked := g.course.Lookup(id), false
		g.work += mapWork * len(card.Tags)
		for _, tag := range card.Tags {
			if _, known := blocking[tag]; !known {
				unmet := g.unmet(tag.Name)
				blocking[tag] = len(unmet) > 0
				supportTags = append(supportTags, g.roots(unmet, walk)...)
			}
			blocked = blocked || blocking[tag]
		}
		for _, tag := range card.Tags {
			if exposure, needed := g.neededExposure(tag.Name); needed {
				supportTags, blocked = append(supportTags, exposure), true
			}
		}
		if !blocked {
			open = append(open, id)
		}
	}
	return open, words.Distinct(supportTags)
}

func (g *prescribed) unmet(tag string) []string {
	var unmet []string
	g.work += mapWork * (1 + len(g.gates[tag]))
	for _, prerequisite := range g.gates[tag] {
		if !g.Learner.meets(prerequisite) {
			unmet = append(unmet, prerequisite.Tag)
		}
	}
	return unmet
}

// roots follows each tag's unmet prerequisites down to those that can be studied now.
func (g *prescribed) roots(tags []string, walk *spec.HierarchyWalk) []string {
	if !walk.EnabledOrDefault() {
		return tags
	}
	var roots []string
	var descend func(tag string, depth float64, visited map[string]bool)
	descend = func(tag string, depth float64, visited map[string]bool) {
		if depth < 0 || visited[tag] || g.exhausted() {
			return
		}
		visited[tag] = true
		unmet := g.unmet(tag)
		if depth == 0 || len(unmet) == 0 {
			roots = append(roots, tag)
			return
		}
		for _, next := range unmet {
			descend(next, depth-1, visited)
		}
	}
	for _, tag := range tags {
		descend(tag, walk.MaxDepthOrDefault(), map[string]bool{})
	}
	return words.Distinct(roots)
}

// neededExposure is the rule for phonics tags: a sound is heard three times before it is taught.
func (g *prescribed) neededExposure(tag string) (exposure string, needed bool) {
	const intro, expose = "gpc:intro:", "gpc:expose:"
	if sound, found := strings.CutPrefix(tag, intro); found {
		tag = expose + sound
	}
	return tag, strings.HasPrefix(tag, expose) && g.Learner.Tags[tag].Count < 3
}

// proposePractice drills the gated tags that are open but little practised.
func (g *prescribed) proposePractice(group *spec.PrescribedGroup) {
	if len(group.PracticeTagPatterns) == 0 {
		return
	}
	if g.work += len(g.course.Tags()) * (1 + len(group.PracticeTagPatterns)/4); g.exhausted() {
		return
	}
	urgency := map[string]float64{}
	for _, tag := range g.course.Tags() {
		if len(g.gates[tag.Name]) > 0 && matchAny(group.PracticeTagPatterns, tag.Name) && len(g.unmet(tag.Name)) == 0 &&
			g.Learner.Tags[tag.Name].Count < group.PracticeMinCountOrDefault() {
			since, owed := g.Learner.PracticeDebt[tag.Name]
			if !owed {
				since = g.Now
			}
			urgency[tag.Name], g.debt[tag.Name] = min(4, max(2, 2+0.5*g.Now.Sub(since).Hours()/24)), since
		}
	}
	for _, card := range g.find(slices.Sorted(maps.Keys(urgency)), g.emitted, group.MaxPracticeCardsPerRunOrDefault()) {
		score := 0.0
		for _, tag := range card.Tags {
			score = max(score, urgency[tag.Name])
		}
		g.emit([]string{card.ID}, 1, score, "to practise a tag that has just opened")
	}
}

// emit proposes up to limit of the cards that it has not proposed yet.
func (g *prescribed) emit(ids []string, limit, score float64, reason string) {
	for _, id := range ids {
		if limit < 1 {
			return
		}
		if !g.emitted[id] {
			g.emitted[id] = true
			g.proposals = append(g.proposals, proposal{Scored: Scored{g.card(id), score}, reason: reason})
			limit--
		}
	}
}

func (g *prescribed) used(id string) bool { return g.scheduled(id) || g.Learner.Seen[id] }

func (g *prescribed) unused(ids []string) []string {
	return slices.DeleteFunc(words.Distinct(ids), g.used)
}

// find draws unused cards of the tags at random, one of each stem before any second.
func (g *prescribed) find(tags []string, excluded map[string]bool, limit float64) []*content.Card {
	var cards []*content.Card
	matches := map[*content.Card]int{}
	for _, name := range tags {
		if tag := g.course.Tag(name); tag != nil {
			g.work += mapWork * len(tag.Listed)
			for _, card := range tag.Listed {
				if matches[card]++; matches[card] == 1 && !g.used(card.ID) && !excluded[card.ID] {
					cards = append(cards, card)
				}
			}
		}
	}
	byMatches := map[int][]*content.Card{}
	for _, card := range cards {
		byMatches[matches[card]] = append(byMatches[matches[card]], card)
	}
	var firsts, repeats []*content.Card
	stems := make(map[string]bool, len(cards))
	for _, count := range slices.SortedFunc(maps.Keys(byMatches), func(a, b int) int { return cmp.Compare(b, a) }) {
		slices.SortFunc(byMatches[count], content.CollateCards)
		for _, card := range byMatches[count] {
			if s := stem(card.ID); stems[s] {
				repeats = append(repeats, card)
			} else {
				stems[s], firsts = true, append(firsts, card)
			}
		}
	}
	drawn := append(g.shuffle(firsts), g.shuffle(repeats)...)
	return drawn[:int(math.Max(0, math.Min(limit, float64(len(drawn)))))]
}

func (g *prescribed) shuffle(cards []*content.Card) []*content.Card {
	for i := len(cards) - 1; i > 0; i-- {
		j := min(i, int(g.draw(1)[0]*float64(i+1)))
		cards[i], cards[j] = cards[j], cards[i]
	}
	return cards
}

// stem returns the word that a hand-made card id is about, or else the id.
func stem(id string) string {
	for _, prefix := range []string{"c-ml-", "c-ws-", "c-spelling-"} {
		if rest, found := strings.CutPrefix(id, prefix); found {
			if cut := strings.LastIndexByte(rest, '-'); cut > 0 {
				return rest[:cut]
			}
			return rest
		}
	}
	return id
}
