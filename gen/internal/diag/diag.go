// Package diag collects what is wrong with a spec, each finding with its place.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Pos is a place in a file. Lines and columns count from 1.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Start is the beginning of a file, for findings about the whole of it.
func Start(file string) Pos { return Pos{File: file, Line: 1, Column: 1} }

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Compare orders places by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "notice"
)

// Finding is one thing that is wrong or worth knowing.
type Finding struct {
	Pos
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	// Other is the second place of a finding about two.
	Other *Pos `json:"other,omitempty"`
	// Subject is the name that a collision is about.
	Subject string `json:"-"`
}

func (f Finding) String() string {
	if f.Severity == Warning {
		return fmt.Sprintf("%s: %s: %s (%s)", f.Pos, f.Severity, f.Message, f.Rule)
	}
	return fmt.Sprintf("%s: %s (%s)", f.Pos, f.Message, f.Rule)
}

// List is a set of findings. As an error it prints one a line.
type List []Finding

// Add records an error.
func (l *List) Add(pos Pos, rule, format string, args ...any) {
	*l = append(*l, Finding{Pos: pos, Severity: Error, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

// Sorted returns the findings in file order, each once.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(a.Compare(b.Pos), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return a.Pos == b.Pos && a.Message == b.Message })
}

// HasErrors reports whether any finding fails the run.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Err returns the sorted findings, or nil if there are none.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l.Sorted()
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, finding := range l {
		lines[i] = finding.String()
	}
	return strings.Join(lines, "\n")
}

// Hint ends a message about an unknown name with the nearest known one, or else with all of them if they are few.
func Hint(name string, known []string) string {
	if suggestion := codec.Suggest(name, known); suggestion != "" {
		return suggestion
	}
	if len(known) == 0 || len(known) > 20 {
		return ""
	}
	return "; expected one of " + strings.Join(known, ", ")
}
