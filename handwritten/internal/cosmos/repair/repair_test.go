package repair_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/cosmos/repair"
)

// expand fills in what the cases do not care about.
var expand = strings.NewReplacer(
	"BODY", `"name":"b","mass":1,"radius":1,"color":"#fff","orbitalDistance":1,"orbitalSpeed":1,"orbitalPhase":0`,
	"ROOT", `"parentId":null,"children":[]`,
	"NEBULA", `"id":"n","name":"n","density":1,"brightness":1,"baseColor":"#fff","accentColor":"#fff","noiseScale":1,"noiseDetail":1,"seed":12345678901234567890`,
	"BELT", `"id":"x","name":"x","innerRadius":1,"outerRadius":2,"thickness":1,"eccentricity":0,"inclination":0,"asteroidCount":0,"asteroidIds":[]`,
).Replace

var cases = []struct{ name, previous, saved, want, says string }{
	{
		name:     "a blanked number keeps its stored value",
		previous: `{"nebulae":{"n":{NEBULA,"radius":40,"position":{"x":1,"y":2,"z":3}}}}`,
		saved:    `{"nebulae":{"n":{NEBULA,"radius":null,"position":{"x":null,"z":9},"note":null}}}`,
		want:     `{"nebulae":{"n":{NEBULA,"radius":40,"position":{"x":1,"y":2,"z":9},"note":null}}}`,
		says:     `/radius of "n" in nebulae`,
	},
	{
		name:  "a blanked number with no stored value is 0",
		saved: `{"time":null,"nebulae":{"n":{NEBULA,"radius":null,"visible":null,"position":{"x":"4","y":null,"z":3}}}}`,
		want:  `{"nebulae":{"n":{NEBULA,"radius":0,"position":{"x":4,"y":0,"z":3}}}}`,
		says:  "stored 0",
	},
	{
		name:  "eccentricities are clamped",
		saved: `{"stars":{"a/~":{BODY,ROOT,"id":"a/~","eccentricity":1},"b":{BODY,ROOT,"id":"b","eccentricity":-2},"c":{BODY,ROOT,"id":"c","eccentricity":0.995}},"rootIds":["a/~","b","c"]}`,
		want:  `{"stars":{"a/~":{BODY,ROOT,"id":"a/~","eccentricity":0.99},"b":{BODY,ROOT,"id":"b","eccentricity":0},"c":{BODY,ROOT,"id":"c","eccentricity":0.995}},"rootIds":["a/~","b","c"]}`,
		says:  "stored 0.99",
	},
	{
		name:  "links are worked out from either end",
		saved: `{"stars":{"z":{BODY,"children":["m","m","gone"]},"p":{BODY,"parentId":"z"},"m":{BODY,"id":"other"},"a":{BODY,"parentId":"gone"}},"rootIds":["p"]}`,
		want: `{"stars":{"z":{BODY,"id":"z","parentId":null,"children":["m","p"]},"p":{BODY,"id":"p","parentId":"z","children":[]},
			"m":{BODY,"id":"m","parentId":"z","children":[]},"a":{BODY,"id":"a",ROOT}},"rootIds":["z","a"]}`,
		says: `the body "a" is now a root`,
	},
	{
		name:  "what hung on a removed body goes",
		saved: `{"belts":{"x":{BELT,"parentId":"gone"}},"groups":{"g":{"id":"g","name":"g","parentGroupId":null,"children":[{"id":"gone","type":"system"}]}},"rootGroupIds":["g"]}`,
		want:  `{"belts":{},"groups":{"g":{"id":"g","name":"g","parentGroupId":null,"children":[]}},"rootGroupIds":["g"]}`,
		says:  `removed the belt "x"`,
	},
	{
		name: "a removed group's groups keep their order",
		previous: `{"groups":{"gone":{"id":"gone","name":"g","parentGroupId":"top",
			"children":[{"id":"b","type":"group"},{"id":"a","type":"group"}]}}}`,
		saved: `{"groups":{"top":{"name":"g"},"new":{"name":"g","parentGroupId":"top"},"a":{"name":"g","parentGroupId":"top"},"b":{"name":"g","parentGroupId":"top"}}}`,
		want: `{"groups":{"top":{"id":"top","name":"g","parentGroupId":null,"children":[{"id":"b","type":"group"},{"id":"a","type":"group"},{"id":"new","type":"group"}]},
			"new":{"id":"new","name":"g","parentGroupId":"top","children":[]},"a":{"id":"a","name":"g","parentGroupId":"top","children":[]},
			"b":{"id":"b","name":"g","parentGroupId":"top","children":[]}},"rootGroupIds":["top"]}`,
		says: `added "b" to the children of "top"`,
	},
	{name: "a wrong type is refused", saved: `{"stars":{"a":{BODY,ROOT,"eccentricity":"high"}}}`, says: "/stars/a/eccentricity: "},
	{name: "a body is not made up", saved: `{"stars":{"a":{"name":"a"}}}`, says: "/stars/a/mass: is required"},
	{name: "a number is not an entity", saved: `{"nebulae":{"n":5}}`, says: "/nebulae/n: "},
	{name: "a blank name is not made a number", saved: `{"groups":{"g":{"name":null}}}`, says: "/groups/g/name: found null"},
}

func TestState(t *testing.T) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			state, warnings, err := repair.State([]byte(expand(test.saved)), func() (previous shared.State) {
				_, _ = codec.Unmarshal([]byte(expand(test.previous)), &previous, shared.DecodeState, codec.Options{Trusted: true})
				return previous
			})
			if said := fmt.Sprint(warnings, err); !strings.Contains(said, test.says) || (err != nil) != (test.want == "") {
				t.Fatalf("it said %s, want %q", said, test.says)
			}
			if got := encode(t, &state); err == nil && !codec.Equal(got, []byte(expand(test.want))) {
				t.Errorf("got  %s\nwant %s", got, expand(test.want))
			}
		})
	}
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// checkSound reports whether a save was taken. If so it must keep every invariant, and need no second repair.
func checkSound(t *testing.T, saved []byte) bool {
	t.Helper()
	state, _, err := repair.State(saved, nil)
	if err != nil {
		return false
	}
	if rejection := reducer.Check(&state); rejection != nil {
		if text := rejection.Error(); !strings.Contains(text, "cycle") && !strings.Contains(string(saved), `""`) {
			t.Fatalf("%s\nwas left with: %s", saved, text)
		}
		return false
	}
	again, _, err := repair.State(encode(t, &state), nil)
	if err != nil || !codec.Equal(encode(t, &again), encode(t, &state)) {
		t.Fatalf("%s\nchanged in a second repair: %v", saved, err)
	}
	return true
}

func TestAnyLinksButACycleAreRepaired(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	id := func() string { return fmt.Sprintf(`"%d"`, random.IntN(7)) }
	parent := func() string { return []string{"null", "null", id()}[random.IntN(3)] }
	member := func() string {
		return fmt.Sprintf(`{"id":%s,"type":%q}`, id(), []string{"system", "system", "group"}[random.IntN(3)])
	}
	list := func(n int, item func() string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item()
		}
		return strings.Join(items, ",")
	}
	taken := 0
	for range 2000 {
		var bodies, groups []string
		for key := range 5 {
			bodies = append(bodies, fmt.Sprintf(`"%d":{BODY,"id":%s,"parentId":%s,"children":[%s],"isRoguePlanet":%t}`,
				key, id(), parent(), list(random.IntN(2), id), random.IntN(4) == 0))
			groups = append(groups, fmt.Sprintf(`"%d":{"name":"g","id":%s,"parentGroupId":%s,"children":[%s]}`, key, id(), parent(), list(random.IntN(3), member)))
		}
		if checkSound(t, []byte(expand(fmt.Sprintf(`{"stars":{%s},"groups":{%s},"rootIds":[%s],"rootGroupIds":[%s],"belts":{"x":{BELT,"parentId":%s}}}`,
			strings.Join(bodies, ","), strings.Join(groups, ","), list(4, id), list(4, id), id())))) {
			taken++
		}
	}
	if taken < 200 {
		t.Errorf("only %d saves were free of cycles", taken)
	}
}

func FuzzState(f *testing.F) {
	for _, test := range cases {
		f.Add([]byte(expand(test.saved)))
	}
	f.Fuzz(func(t *testing.T, saved []byte) { checkSound(t, saved) })
}
