package words

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for got, want := range map[string]string{
		Count(1, "body"):                          "1 body",
		Count(0, "activity"):                      "0 activities",
		Count(2, "day"):                           "2 days",
		Count(1000, "person"):                     "1000 people",
		First(2, []string{"a", "b"}, Bare):        "a, b",
		First(2, []string{"a", "b\n", ""}, Quote): `"a", "b\n" and 1 more`,
		Quote(strings.Repeat("é", 121)):           `"` + strings.Repeat("é", 120) + `…"`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
