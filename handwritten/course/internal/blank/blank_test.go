package blank

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func TestAnswersAreThoseOfTheGrader(t *testing.T) {
	sound := []string{"{{a|b||c}}", "{{Paris}}", "```\nx = {{4}}\n```"}
	for _, vector := range gjson.GetBytes(shareddata.Read(t, "course/learner-vectors.json"), "blanks").Array() {
		text := vector.Get("input").Str
		blanks, _ := Find(text)
		if right, _ := blanks[len(blanks)-1].Options(); !slices.Equal(right, jsondoc.Strings(vector.Get("wantAnswers"))) {
			t.Errorf("%q has the answers %q", text, right)
		}
		if fault := Misgrading(text); (fault == "") != slices.Contains(sound, text) {
			t.Errorf("%q: got %q", text, fault)
		}
	}
}

func TestComponentIsNoBlank(t *testing.T) {
	if fault := Misgrading(`{{ <Timer seconds="5" /> }} {{x^{2} }}`); fault != "" {
		t.Error(fault)
	}
}

// A blank that is spelt for an answer gives that answer back, or is refused.
func FuzzSpell(f *testing.F) {
	for _, answer := range []string{"a", "{a}", "x^{2}", "{{", "c1::", "a|b"} {
		f.Add(answer)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		text := Spell(answer, nil)
		if Misgrading(text)+Unanswerable(text) != "" || strings.Contains(answer, "}}") || strings.Contains(answer, "||") {
			return
		}
		blanks, _ := Find(text)
		if right, _ := blanks[0].Options(); right[0] != strings.TrimSpace(answer) {
			t.Errorf("%q has the answers %q", text, right)
		}
	})
}
