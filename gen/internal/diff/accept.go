package diff

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
)

// AcceptedFile, in the new spec's folder, lists the breaks that are meant.
const AcceptedFile = "accepted-breaks.txt"

// Accept turns the breaks that list names into notices, and returns the lines that would accept the others.
// A line is a finding's own words, so that it lets through no later change of the same place.
func Accept(findings diag.List, list string) (lines []string) {
	accepted := strings.Split(list, "\n")
	for i, finding := range findings {
		change, breaking := strings.CutPrefix(finding.Message, "breaking: ")
		switch {
		case !breaking:
		case slices.ContainsFunc(accepted, func(line string) bool { return names(line, change) }):
			findings[i].Severity, findings[i].Message = diag.Notice, "accepted: "+change
		default:
			lines = append(lines, change)
		}
	}
	return lines
}

// names reports whether line is change, with or without a comment. A change may itself hold a #.
func names(line, change string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(line), change)
	return found && (rest == "" || strings.HasPrefix(strings.TrimSpace(rest), "#"))
}
