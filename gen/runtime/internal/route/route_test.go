package route

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/catalog"
)

var lists = []catalog.Parameter{{Name: "parts", List: true}, {Name: "tags", List: true}, {Name: "ids", List: true}}

func TestMatch(t *testing.T) {
	var router Router[string]
	for _, template := range []string{"x://{a}/{b}", "x://{z}/fixed", "x://{id}{?page,sort}", "x://all{?limit}", "x://roles", "z://all{?a,b}", "x://files/{name}.{kind}",
		"f://file/{+path}", "f://file/{one}", "f://tree{/parts*}{?tags*,ids}", "f://menü/my notes/{n}", "f://größen", "f://find?kind=a&q={q}{&page}",
	} {
		router.Add(template, template, lists...)
	}
	for uri, want := range map[string]string{
		"x://roles":              "x://roles map[]",
		"x://q/fixed":            "x://{z}/fixed map[z:q]",
		"x://q/r":                "x://{a}/{b} map[a:q b:r]",
		"x://all":                "x://all{?limit} map[]",
		"x://all?limit=5":        "x://all{?limit} map[limit:5]",
		"x://%61ll":              "x://{id}{?page,sort} map[id:all]",
		"x://a%2Fb+c:d é":        "map[id:a/b+c:d é]",
		"x://50%":                "map[id:50%]",
		"x://a?sort=b+c%26&":     "map[id:a sort:b c&]",
		"x://files/a.csv":        "map[kind:csv name:a]",
		"x://all?page=2":         `x://all{?limit} takes no query parameter "page"`,
		"x://a?pgae=2":           `did you mean "page"?`,
		"x://a?page=1&page=2":    "given twice",
		"f://file/docs/a%20b.md": "f://file/{+path} map[path:docs/a b.md]",
		"f://file/a.md":          "map[one:a.md]",
		"f://tree":               "{?tags*,ids} map[]",
		"f://tree/a/b%2Fc?tags=x,y&ids=1,2&tags=z": `map[ids:["1","2"] parts:["a","b/c"] tags:["x,y","z"]]`,
		"f://men%C3%bc/my%20notes/x":               "map[n:x]",
		"f://menü/my notes/x":                      "map[n:x]",
		"f://gr%C3%B6%C3%9Fen":                     "f://größen map[]",
		"f://find?page=2&q=x&kind=a":               "map[page:2 q:x]",
		"f://find?q=x&kind=b":                      "no resource has the URI",
		"x://":                                     "no resource has the URI",
		"x://a/b/c":                                "the forms are x://all{?limit}, ",
		"y://a":                                    "no resource has the URI",
	} {
		template, variables, err := router.Match(uri)
		if got := fmt.Sprint(template, " ", variables, " ", err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", uri, got, want)
		}
	}
}

func TestWhatIsExpandedMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "-", "é", " ", "/", "?", "&", "=", ",", ";", "+", "#", "日"}
	text := func() (s string) {
		for range 1 + random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for _, template := range []string{
		"x://ü {a}/{b-c}{?tags}", "x://{a,b-c}{/tags*}", "x://h{/a,b-c}{?tags*}", "x://h{;a,b-c}/{tags}", "x://h{;tags*}/{a}{#b-c}", "x://h/{a}{.tags*}?k={b-c}", "x://{tags}/{a}/{+b-c}",
	} {
		var router Router[int]
		router.Add(template, 0, lists...)
		for range 200 {
			a, b, tags := text(), text(), []string{text(), text()}
			uri, err := Expand(template, map[string]any{"a": a, "b-c": b, "tags": tags})
			if err != nil {
				t.Fatal(err)
			}
			array, _ := json.Marshal(tags)
			if _, got, err := router.Match(uri); !maps.Equal(got, map[string]string{"a": a, "b-c": b, "tags": string(array)}) {
				t.Fatalf("%s with %q, %q and %q is %s, read as %q (%v)", template, a, b, tags, uri, got, err)
			}
		}
	}
}
