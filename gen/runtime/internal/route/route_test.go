package route

import (
	"fmt"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	var router Router[string]
	for _, template := range []string{"x://{a}/{b}", "x://{z}/fixed", "x://{id}{?page,sort}", "x://all{?limit}", "x://roles", "z://all{?a,b}", "x://files/{name}.{kind}"} {
		router.Add(template, template)
	}
	for uri, want := range map[string]string{
		"x://roles":           "x://roles map[]",
		"x://q/fixed":         "x://{z}/fixed map[z:q]",
		"x://q/r":             "x://{a}/{b} map[a:q b:r]",
		"x://all":             "x://all{?limit} map[]",
		"x://all?limit=5":     "x://all{?limit} map[limit:5]",
		"x://%61ll":           "x://{id}{?page,sort} map[id:all]",
		"x://a%2Fb+c:d é":     "map[id:a/b+c:d é]",
		"x://50%":             "map[id:50%]",
		"x://a?sort=b+c%26&":  "map[id:a sort:b c&]",
		"x://files/a.csv":     "map[kind:csv name:a]",
		"x://all?page=2":      `x://all{?limit} takes no query parameter "page"`,
		"x://a?pgae=2":        `did you mean "page"?`,
		"x://a?page=1&page=2": "given twice",
		"x://":                "no resource has the URI",
		"x://a/b/c":           "the forms are x://all{?limit}, ",
		"y://a":               "no resource has the URI",
	} {
		template, variables, err := router.Match(uri)
		if got := fmt.Sprint(template, " ", variables, " ", err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", uri, got, want)
		}
	}
}
