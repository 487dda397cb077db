package course

import (
	"encoding/json"
	"math"
	"strconv"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
)

// formatter turns paths into results. It quotes each step's id once, however many cards pass through it.
type formatter struct{ quoted map[string]json.RawMessage }

func newFormatter() formatter { return formatter{map[string]json.RawMessage{}} }

func (f formatter) card(path pipeline.Path) spec.ScoredCard {
	card := spec.ScoredCard{ID: path.Card.ID, Trace: make([][]json.RawMessage, len(path.Steps))}
	cells := make([]json.RawMessage, 2*len(path.Steps))
	// Most steps leave a score as it was.
	last, lastText := math.NaN(), json.RawMessage(nil)
	score := func(value float64) json.RawMessage {
		if value != last {
			last, lastText = value, formatScore(value)
		}
		return lastText
	}
	for i, step := range path.Steps {
		if f.quoted[step.ID] == nil {
			f.quoted[step.ID] = json.RawMessage(jsondoc.Of(step.ID))
		}
		cells[2*i], cells[2*i+1] = f.quoted[step.ID], score(step.Score)
		card.Trace[i] = cells[2*i : 2*i+2]
	}
	card.Score = score(path.Score)
	return card
}

// formatScore spells what JSON has no number for as JavaScript does.
func formatScore(score float64) json.RawMessage {
	switch {
	case math.IsInf(score, 1):
		return json.RawMessage(`"Infinity"`)
	case math.IsInf(score, -1):
		return json.RawMessage(`"-Infinity"`)
	case math.IsNaN(score):
		return json.RawMessage(`"NaN"`)
	}
	return strconv.AppendFloat(make([]byte, 0, 24), score, 'g', -1, 64)
}

func rankOf(path pipeline.Path) *int64 {
	if path.Rank == 0 {
		return nil
	}
	return new(int64(path.Rank))
}
