package solver

import (
	"flag"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

var scale = flag.Int("scale", 1, "multiplies the number of random problems")

func trials(base int) int { return base * *scale }

func solve(t testing.TB, p *model.Problem, options *Options) Result {
	t.Helper()
	result, err := Solve(t.Context(), p, options)
	if err != nil {
		t.Fatalf("%v\n%+v", err, p)
	}
	return result
}
