package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/handwritten/course/internal/blank"
)

// piece is plain text, or one of Anki's cloze deletions, such as {{c1::Paris::a city}}, which may hold others.
type piece struct {
	text, number, hint string
	inside             []*piece
}

const mostDeletions = 100

// parseClozes returns a text's pieces, and all its deletions in the order in which they start.
func parseClozes(text string) (root *piece, deletions []*piece, err error) {
	root = &piece{}
	open, braces := []*piece{root}, []int{0}
	start := 0
	flush := func(end int) {
		if top := open[len(open)-1]; end > start {
			top.inside = append(top.inside, &piece{text: text[start:end]})
		}
	}
	for i := 0; i < len(text); i++ {
		top := len(open) - 1
		after, opens := strings.CutPrefix(text[i:], "{{")
		switch number, rest, isCloze := blank.CutCloze(after); {
		case opens && isCloze:
			flush(i)
			deletion := &piece{number: number}
			open[top].inside, deletions = append(open[top].inside, deletion), append(deletions, deletion)
			open, braces, start = append(open, deletion), append(braces, 0), len(text)-len(rest)
			if i = start - 1; len(deletions) > mostDeletions {
				return nil, nil, fmt.Errorf("the note has more than the limit of %d cloze deletions", mostDeletions)
			}
		case text[i] == '{':
			braces[top]++
		case text[i] == '}' && braces[top] > 0:
			braces[top]--
		case top > 0 && strings.HasPrefix(text[i:], "}}"):
			last, hint, _ := strings.Cut(text[start:i], "::")
			flush(start + len(last))
			open[top].hint, open, braces = strings.TrimSpace(hint), open[:top], braces[:top]
			i, start = i+1, i+2
		}
	}
	if flush(len(text)); len(open) > 1 {
		return nil, nil, errors.New("a cloze deletion has no }} to close it")
	}
	return root, deletions, nil
}

// write gives the text with one deletion as the blank. vue-skuilder grades one blank a card, so
// others of the same number are hidden, as Anki hides them, and the rest are filled in.
func (p *piece) write(out *strings.Builder, asked *piece) {
	switch {
	case p == asked:
		var answer strings.Builder
		p.write(&answer, &piece{})
		// What is typed is not Markdown.
		out.WriteString(blank.Spell(strings.ReplaceAll(strings.Join(strings.Fields(answer.String()), " "), "&lt;", "<"), nil))
		if p.hint != "" {
			out.WriteString(" (" + p.hint + ")")
		}
	case p.number != "" && p.number == asked.number && !p.holds(asked):
		out.WriteString("[" + cmp.Or(p.hint, "…") + "]")
	default:
		out.WriteString(p.text)
		for _, inner := range p.inside {
			inner.write(out, asked)
		}
	}
}

func (p *piece) holds(other *piece) bool {
	for _, inner := range p.inside {
		if inner == other || inner.holds(other) {
			return true
		}
	}
	return false
}

// addClozes adds a card for each deletion in a text.
func (s *Sheet) addClozes(note Card, text string, confirmed bool) error {
	root, deletions, err := parseClozes(text)
	if err != nil {
		s.fault(note.Line, err)
	}
	seen := map[string]int{}
	for _, deletion := range deletions {
		var out strings.Builder
		root.write(&out, deletion)
		seen[deletion.number]++
		card := numbered(note, fmt.Sprintf("c%s.%d", deletion.number, seen[deletion.number]))
		card.Text = out.String()
		if err := s.add(card, confirmed); err != nil {
			return err
		}
	}
	return nil
}
