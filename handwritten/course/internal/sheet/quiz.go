package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/table"
)

// optionAt returns the option that a quiz's answer stands for, if its columns list every option and the answer is a column's
// label. Among options that are not numbers, 2 also stands for Option B, and B for Option 2.
func optionAt(t *table.Table, row table.Row) string {
	heading, answer := table.Fold(t.Heading("wrong")), table.Fold(t.Cell(row, "answer"))
	if !strings.HasPrefix(heading, "option") && !strings.HasPrefix(heading, "choice") || t.IsMapped("wrong") || len(answer) != 1 {
		return ""
	}
	// Folding makes 1 of -1 and of 1%.
	if strings.Trim(strings.ToLower(t.Cell(row, "answer")), "().") != answer {
		return ""
	}
	wordy := !slices.ContainsFunc(t.Cells(row, "wrong"), func(option string) bool {
		_, err := t.Number(option)
		return err == nil || len(option) == 1
	})
	for place, column := range t.Columns("wrong") {
		label := strings.TrimPrefix(strings.TrimPrefix(table.Fold(t.Header.At(column)), "option"), "choice")
		if label == answer || label != "" && wordy && (answer == strconv.Itoa(place+1) || answer == string(rune('a'+place))) {
			return strings.TrimSpace(row.At(column))
		}
	}
	return ""
}

// answersArePlaces reports that every answer is a column's label, and that some can be nothing else. Then 2 means
// the second option even in a row that has 2 as its first.
func answersArePlaces(t *table.Table) (proven bool) {
	for _, row := range t.Rows {
		if options := t.Cells(row, "wrong"); options != nil {
			if optionAt(t, row) == "" {
				return false
			}
			proven = proven || !slices.Contains(options, t.Cell(row, "answer"))
		}
	}
	return proven
}

// resolveChoice parts a row's options into the right one and the wrong ones.
func (s *Sheet) resolveChoice(t *table.Table, row table.Row, answer string, options []string) (right string, wrong []string, err error) {
	if option := optionAt(t, row); option != "" && (s.answersArePlaces || !slices.Contains(options, answer)) {
		answer = option
	}
	wrong = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == answer })
	if options != nil && len(wrong) == 0 {
		return "", nil, errors.New("it is also the only wrong option")
	}
	return answer, wrong, nil
}
