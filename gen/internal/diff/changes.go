package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/manual"
)

// AcceptedFile, in the new spec's folder, lists the breaks that are meant.
const AcceptedFile = "accepted-breaks.txt"

// Change is one difference between two specs.
type Change struct {
	Pos  diag.Pos
	Rule string
	// Breaking stays set on a break that has been Accepted.
	Breaking, Accepted bool
	// Uses word the change for each tool, resource or prompt that meets it.
	Uses []Use
}

// Use is where a caller meets a change, and what the change is there.
type Use struct{ Subject, Line string }

// Changes are in the order of their places.
type Changes []*Change

// Text says what changed, and where else.
func (c *Change) Text() string {
	const most = 5
	var others []string
	for _, use := range c.Uses[1:] {
		if use.Subject != c.Uses[0].Subject && !slices.Contains(others, use.Subject) {
			others = append(others, use.Subject)
		}
	}
	if len(others) == 0 {
		return c.Uses[0].Line
	}
	if len(others) > most {
		others = append(others[:most], fmt.Sprintf("and %d more", len(others)-most))
	}
	return c.Uses[0].Line + "; also in " + strings.Join(others, ", ")
}

// Accept marks the breaks that list names, and returns the lines that would accept the others.
// A line is the change's own words, so that it lets through no later change of the same place.
func (changes Changes) Accept(list string) (lines []string) {
	accepted := strings.Split(list, "\n")
	for _, c := range changes {
		c.Accepted = c.Breaking && slices.ContainsFunc(c.Uses, func(use Use) bool {
			return slices.ContainsFunc(accepted, func(line string) bool { return names(line, use.Line) })
		})
		if c.Breaking && !c.Accepted {
			lines = append(lines, c.Uses[0].Line)
		}
	}
	return lines
}

// names reports whether line is change, with or without a comment. A change may itself hold a #.
func names(line, change string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(line), change)
	return found && (rest == "" || strings.HasPrefix(strings.TrimSpace(rest), "#"))
}

// Findings has the breaks that are not accepted as errors, and the rest as notices.
func (changes Changes) Findings() diag.List {
	var findings diag.List
	for _, c := range changes {
		severity, verdict := diag.Notice, "safe: "
		if c.Accepted {
			verdict = "accepted: "
		} else if c.Breaking {
			severity, verdict = diag.Error, "breaking: "
		}
		findings = append(findings, diag.Finding{Pos: c.Pos, Severity: severity, Rule: c.Rule, Message: verdict + c.Text()})
	}
	return findings
}

// Changelog is the changes as a Markdown entry for that version.
func (changes Changes) Changelog(version string) string {
	sections := map[string][]string{}
	for _, c := range changes {
		section := "Changed"
		switch {
		case c.Breaking:
			section = "Breaking"
		case strings.HasSuffix(c.Rule, "-deprecated"):
			section = "Deprecated"
		case strings.HasSuffix(c.Rule, "-added"):
			section = "Added"
		}
		text := c.Text()
		sections[section] = append(sections[section], "- "+manual.Text(strings.ToUpper(text[:1])+text[1:])+".\n")
	}
	entry := "## " + version + "\n"
	for _, section := range []string{"Breaking", "Deprecated", "Added", "Changed"} {
		if lines := sections[section]; lines != nil {
			entry += "\n### " + section + "\n\n" + strings.Join(lines, "")
		}
	}
	if len(changes) == 0 {
		entry += "\nNo changes.\n"
	}
	return entry
}
