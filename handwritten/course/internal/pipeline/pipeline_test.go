package pipeline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

func randomCourse(random *rand.Rand, cards int) *content.Course {
	var changes []content.Change
	tagged := make([][]string, 8)
	for i := range cards {
		id := fmt.Sprint("c", i)
		changes = append(changes, content.Whole(id, fmt.Sprintf(`{"docType":"CARD","elo":%d}`, 900+10*random.IntN(20))))
		for range random.IntN(4) {
			tag := random.IntN(len(tagged))
			tagged[tag] = append(tagged[tag], id)
		}
	}
	for i, ids := range tagged {
		changes = append(changes, content.Whole(fmt.Sprint("TAG-t", i), fmt.Sprintf(`{"docType":"TAG","taggedCards":%s}`, jsondoc.Of(ids))))
	}
	course := content.New("c")
	course.Apply(changes)
	return course
}

func strategy(class, config string) *content.Strategy {
	return content.ParseStrategy(content.StrategyPrefix+class, fmt.Sprintf(`{"name":%q,"implementingClass":%[1]q,"serializedData":%s}`, class, jsondoc.Of(config)))
}

// Stopping at a limit, and replaying a trace, are both shortcuts that must agree with the whole run.
func TestShortcutsAgreeWithTheWholeRun(t *testing.T) {
	strategies := []*content.Strategy{
		strategy("hierarchyDefinition", `{"prerequisites":{"t1":[{"tag":"t0","preReqBoost":2}]}}`),
		strategy("relativePriority", `{"tagPriorities":{"t2":1,"t3":0},"priorityInfluence":2,"combineMode":"min"}`),
		strategy("prescribed", `{"groups":[{"targetCardIds":["c1","c2","c3","c4","c5","c6","none"]}]}`),
	}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		course := randomCourse(random, 10+random.IntN(700))
		request := Request{Learner: NewLearner("l"), Random: Constant(random.Float64()), Limit: math.MaxInt, Hints: Hints{
			ExcludeTags: []string{"t4"}, BoostTags: []Boost{{"t*", 1.5}}, BoostCards: []Boost{{"*7", 0}}, RequireCards: []string{"c9", "absent"},
		}}
		if seed%2 == 0 {
			request.Forecast = &Forecast{Threshold: 0.01}
		}
		whole := Run(course, strategies, request)
		if !slices.IsSortedFunc(whole.Ranked, bestFirst) || whole.Total != len(whole.Ranked) {
			t.Fatalf("seed %d: the whole run is not ranked", seed)
		}
		for i, scored := range whole.Ranked {
			if path := whole.Explain(i); path.Score != scored.Score || path.Steps[len(path.Steps)-1].Score != scored.Score || path.Removal != "" {
				t.Fatalf("seed %d: %s scored %v, but its path is %+v", seed, scored.Card.ID, scored.Score, path)
			}
		}
		request.Limit = 1 + random.IntN(30)
		same := func(a, b Scored) bool { return a.Card.ID == b.Card.ID && a.Score == b.Score }
		if few := Run(course, strategies, request).Ranked; !slices.EqualFunc(few, whole.Ranked[:min(request.Limit, whole.Total)], same) {
			t.Fatalf("seed %d: the best %d differ from the start of the whole run", seed, request.Limit)
		}
	}
}

func TestEloDrawsFromTwoThousandCards(t *testing.T) {
	for _, test := range []struct{ learner, lowest, highest float64 }{{2000.5, 1001, 3000}, {299, 0, 1999}, {3900, 2901, 3999}} {
		var changes []content.Change
		for elo := range 4000 {
			changes = append(changes, content.Whole(fmt.Sprint(elo), fmt.Sprintf(`{"docType":"CARD","elo":%d}`, elo)))
		}
		course := content.New("c")
		course.Apply(changes)
		pool := (&elo{run: newRun(course, nil, Request{Learner: Learner{Global: test.learner}})}).nearby()
		slices.SortFunc(pool, func(a, b *content.Card) int { return int(a.Elo - b.Elo) })
		if lowest, highest := pool[0].Elo, pool[len(pool)-1].Elo; lowest != test.lowest || highest != test.highest {
			t.Errorf("%+v: the pool runs from %v to %v", test, lowest, highest)
		}
	}
}

func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{{"a*a", "a"}, {"*", ""}, {"a.c", "abc"}, {"*ab*b", "abab"}, {"a**", "a\n"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) {
			return
		}
		want := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`).MatchString(text)
		if Match(pattern, text) != want {
			t.Errorf("Match(%q, %q) is not %t", pattern, text, want)
		}
	})
}

// Any stored config must run or be reported, and one that passes the check must run as written.
func FuzzStoredConfig(f *testing.F) {
	for _, name := range config.Names() {
		class, _ := config.Class(name)
		f.Add(string(class.Examples[0]))
	}
	for _, text := range []string{`null`, `[[]]`, `{"groups":[null,{"targetCardIds":["c1"],"maxSupportCardsPerRun":-1}]}`, `{"interferenceSets":[[1],["t1"]]}`, `{"prerequisites":{"t1":[null,{}]}}`} {
		f.Add(text)
	}
	course := randomCourse(rand.New(rand.NewPCG(1, 1)), 20)
	f.Fuzz(func(t *testing.T, text string) {
		for _, class := range config.Names() {
			s := strategy(class, text)
			outcome := Run(course, []*content.Strategy{s}, Request{Learner: NewLearner("l"), Random: Constant(0), Limit: 5})
			if _, err := config.Check(class, s.Data, ""); err == nil && outcome.Problems != nil {
				t.Errorf("%s passes the check, but %s", text, outcome.Problems)
			}
			if outcome.Total == 0 && outcome.Failure == "" && class != "relativePriority" {
				t.Errorf("%s as %s leaves no cards", text, class)
			}
		}
	})
}
