package fit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/runtime/fit"
)

func ExampleStrings() {
	ids := []string{"mercury", "venus", "earth", "mars"}
	n := max(1, fit.Strings(ids, 20))
	fmt.Println(ids[:n], "next offset:", n)
	// Output: [mercury venus] next offset: 2
}

func ExampleMessages() {
	fmt.Printf("%q\n", fit.Messages([]string{"row 1 has no id", "row 2 has no id", "row 3 has no id"}, 20))
	// Output: ["row 1 has no id" "and 2 more"]
}

func TestTextFitsItsBudgetOnceEscaped(t *testing.T) {
	text := strings.Repeat("é\"\x01€a\n", 10)
	for budget := 5; budget < 200; budget++ {
		got := fit.Text(text, budget)
		encoded, _ := json.Marshal(got)
		if len(encoded) > budget || !utf8.ValidString(got) || got != text && len(encoded) <= budget-6 {
			t.Fatalf("at %d bytes got %s", budget, encoded)
		}
	}
}
