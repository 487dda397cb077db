package psplib

import (
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const precedenceTitle = "PRECEDENCE RELATIONS"

// header is what precedes the precedence relations.
type header struct {
	jobs, renewable, budgets int
	release                  model.Time
}

// readSections reads SM and MM.
func readSections(s *scanner) {
	h := readHeader(s)
	var counts []int
	for job := range s.upTo(h.jobs) {
		dataRow(s, job == 1, "the successors of job "+strconv.Itoa(job))
		s.number("the job number", job, job)
		counts = append(counts, s.number("the number of modes", 1, maxCount))
		s.readSuccessors(job, 1, h.jobs, model.FS)
	}
	seek(s, "REQUESTS/DURATIONS")
	for job := range s.upTo(h.jobs) {
		var modes []model.Mode
		for m := range s.upTo(counts[job-1]) {
			if dataRow(s, job == 1 && m == 1, "a mode of job "+strconv.Itoa(job)); m == 1 {
				s.number("the job number", job, job)
			}
			s.number("the mode number", m, m)
			modes = append(modes, s.readMode(h.renewable+h.budgets))
		}
		s.addActivity(strconv.Itoa(job), h.release, modes...)
	}
	if h.renewable+h.budgets > 0 {
		seek(s, "RESOURCE AVAILABILITIES")
		dataRow(s, true, "the capacities")
		s.readCapacities(h.renewable, h.budgets)
		s.endRow()
		for s.nextLine() && !s.atNumber() {
		}
	}
	s.endRow()
}

func readHeader(s *scanner) header {
	h := header{jobs: -1}
	for s.err == nil && s.nextLine() && !s.at(precedenceTitle) {
		switch {
		case s.at("jobs"):
			h.jobs = s.afterColon("the number of jobs", maxCount)
		case s.at("- renewable"):
			h.renewable = s.afterColon("the number of renewable resources", maxCount)
		case s.at("- nonrenewable"):
			h.budgets = s.afterColon("the number of non-renewable resources", maxCount)
		case s.at("- doubly constrained"):
			s.afterColon("the number of doubly constrained resources (state each as one renewable and one non-renewable)", 0)
		case s.atNumber() && len(s.words) == 6:
			s.number("the project number (use the rcmp format for several)", 1, 1)
			s.count("the project's number of jobs")
			h.release = s.amount("the release date")
		}
	}
	if len(s.words) == 0 && s.rest == "" {
		s.fail("the file has no %s section", precedenceTitle)
	} else if h.jobs < 0 {
		s.fail(`no line such as "jobs (incl. supersource/sink ): 32" comes before this section`)
	}
	s.words = nil
	return h
}

// at reports whether the line starts with title, spaces and case aside.
func (s *scanner) at(title string) bool {
	return strings.HasPrefix(strings.ToUpper(strings.Join(s.words, "")), strings.ToUpper(strings.ReplaceAll(title, " ", "")))
}

func (s *scanner) atNumber() bool { return s.words[0][0] >= '0' && s.words[0][0] <= '9' }

func (s *scanner) afterColon(what string, most int) int {
	_, value, _ := strings.Cut(strings.Join(s.words, " "), ":")
	s.words, s.inRow = strings.Fields(value), true
	return s.number(what, 0, most)
}

// seek moves past the title of the next section. No data may come before it.
func seek(s *scanner, title string) {
	s.endRow()
	for s.err == nil && s.nextLine() {
		if s.at(title) {
			s.words = nil
			return
		}
		if s.atNumber() {
			s.fail("expected the %s section, but found more rows; check the number of jobs and modes", title)
		}
	}
	s.fail("the file has no %s section", title)
}

// dataRow starts a row. Column headings may come before a section's first.
func dataRow(s *scanner, first bool, what string) {
	s.row(what)
	for first && s.err == nil && !s.atNumber() && !s.at("*") {
		s.words = nil
		s.row(what)
	}
	if s.err == nil && s.at("*") {
		s.fail("the section ends where %s should be", what)
	}
}
