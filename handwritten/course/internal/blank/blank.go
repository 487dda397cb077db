// Package blank reads and writes the {{blanks}} of a fill-in card, as vue-skuilder's grader takes them.
package blank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/words"
)

// Blank is a pair of double braces in a card's text, which has it from Start up to End.
type Blank struct {
	Start, End int
	Inside     string
}

// Find returns a text's blanks. One ends at the first }}, and a component such as {{<Timer />}} is none.
func Find(text string) (blanks []Blank, unclosed bool) {
	for at := 0; ; {
		open := strings.Index(text[at:], "{{")
		if open < 0 {
			return blanks, false
		}
		start := at + open
		inside, _, closed := strings.Cut(text[start+2:], "}}")
		if !closed {
			return blanks, true
		}
		at = start + len(inside) + 4
		if bare := strings.TrimSpace(inside); !strings.HasPrefix(bare, "<") || !strings.HasSuffix(bare, "/>") {
			blanks = append(blanks, Blank{start, at, inside})
		}
	}
}

// Options returns what the grader takes as right and, for multiple choice, the wrong options.
func (b Blank) Options() (right, wrong []string) {
	parts := strings.SplitN(b.Inside, "||", 3)
	if len(parts) == 1 {
		return []string{strings.TrimSpace(b.Inside)}, nil
	}
	return trimmed(strings.Split(parts[0], "|")), trimmed(strings.Split(parts[1], "|"))
}

func trimmed(options []string) []string {
	for i, option := range options {
		options[i] = strings.TrimSpace(option)
	}
	return options
}

// Spell returns the blank for an answer, and any wrong options. A space keeps their own braces apart from the blank's.
func Spell(answer string, wrong []string) string {
	inside := answer
	if len(wrong) > 0 {
		inside += "||" + strings.Join(wrong, "|")
	}
	if strings.HasPrefix(inside, "{") {
		inside = " " + inside
	}
	if strings.HasSuffix(inside, "}") {
		inside += " "
	}
	return "{{" + inside + "}}"
}

// Misgrading says how vue-skuilder would mark a right answer to the text wrong, and how to spell it instead. It is "" if it would not.
func Misgrading(text string) string {
	blanks, _ := Find(text)
	for _, b := range blanks {
		if fault := b.misgrading(text); fault != "" {
			return fault
		}
	}
	if len(blanks) < 2 {
		return ""
	}
	last := blanks[len(blanks)-1]
	var alone strings.Builder
	at := 0
	for _, b := range blanks[:len(blanks)-1] {
		right, _ := b.Options()
		alone.WriteString(text[at:b.Start] + right[0])
		at = b.End
	}
	return fmt.Sprintf("it has more than one blank, and only the last, %s, is graded. Make a card for each, such as: %s",
		excerpt(text[last.Start:last.End]), excerpt(alone.String()+text[at:]))
}

func (b Blank) misgrading(text string) string {
	written := excerpt(text[b.Start:b.End])
	if _, rest, isCloze := CutCloze(b.Inside); isCloze {
		answer, _, _ := strings.Cut(rest, "::")
		return fmt.Sprintf("%s is Anki's cloze syntax, and the pupil would have to type all of it. Write %s", written, excerpt(Spell(answer, nil)))
	}
	if strings.Count(b.Inside, "{") > strings.Count(b.Inside, "}") {
		return fmt.Sprintf("its braces are unbalanced: a blank ends at the first }}, so the answer would be %s. Put a space between closing braces: %s",
			excerpt(b.Inside), excerpt(spaced(text[b.Start+2:])))
	}
	if first, rest, either := strings.Cut(b.Inside, "|"); either && !strings.Contains(b.Inside, "||") {
		return fmt.Sprintf("%s does not take either answer, only the text %s. Write one answer, %s, or multiple choice, where several can be right: {{%s|%s||a wrong one}}",
			written, excerpt(b.Inside), excerpt(Spell(first, nil)), excerpt(first), excerpt(rest))
	}
	return ""
}

// spaced spells the blank whose answer starts the text, and runs until its braces balance.
func spaced(text string) string {
	depth, end := 0, len(text)
	for i := 0; i < end; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				end = i
			}
		}
	}
	return Spell(strings.ReplaceAll(strings.ReplaceAll(text[:end], "}}", "} }"), "}}", "} }"), nil)
}

func excerpt(text string) string { return words.Excerpt(strings.ReplaceAll(text, "\n", " "), 120) }

// CutCloze parts "c12::rest", the inside of one of Anki's cloze deletions, into its number and the rest.
func CutCloze(inside string) (number, rest string, found bool) {
	if len(inside) < 4 || inside[0] != 'c' && inside[0] != 'C' {
		return "", "", false
	}
	afterDigits := strings.TrimLeft(inside[1:], "0123456789")
	number = inside[1 : len(inside)-len(afterDigits)]
	rest, found = strings.CutPrefix(afterDigits, "::")
	return number, rest, found && number != ""
}

// Unanswerable says why a text leaves the pupil nothing to answer, or is "".
func Unanswerable(text string) string {
	blanks, unclosed := Find(text)
	switch {
	case unclosed:
		return "has a {{ without its }}"
	case blanks == nil:
		return "has no {{blank}}, so there is nothing to answer"
	}
	last := blanks[len(blanks)-1]
	if strings.Count(text[:last.Start], "```")%2 == 1 {
		return "has its blank inside a code fence, where there is no box to type in"
	}
	if right, _ := last.Options(); !slices.ContainsFunc(right, func(answer string) bool { return answer != "" }) {
		return "has a blank with no right answer"
	}
	return ""
}
