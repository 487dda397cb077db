package authoring

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Whatever config is accepted must run as written, and be its own duplicate.
func FuzzNewStrategy(f *testing.F) {
	for i, class := range spec.StrategyClassVariants {
		f.Add(uint8(i), string(class.Examples[0]))
	}
	f.Fuzz(func(t *testing.T, class uint8, text string) {
		name := spec.StrategyClassVariants[int(class)%len(spec.StrategyClassVariants)].Name
		in := spec.NewStrategy{Name: "N", ImplementingClass: spec.StrategyClass(name), SerializedData: json.RawMessage(jsondoc.Of(text))}
		course := content.New("c")
		draft, _, err := DraftStrategy(course, nil, in, "", time.Time{}, "")
		if err != nil {
			return
		}
		if problem := draft.Config().Problem; problem != "" {
			t.Fatalf("an accepted config %s", problem)
		}
		warnings := Review(course, []*content.Strategy{draft.Strategy}, draft.Strategy)
		if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, "duplicate") }) {
			t.Fatalf("no duplicate in %q", warnings)
		}
	})
}
