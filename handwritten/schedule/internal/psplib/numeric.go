package psplib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readSCH reads ProGen/max, whose links are all start to start.
func readSCH(s *scanner) {
	s.row("the numbers of activities and resources")
	last, renewable := s.count("the number of activities")+1, s.count("the number of resources")
	budgets := s.count("the number of non-renewable resources")
	s.number("the number of doubly constrained resources", 0, 0)
	startRow := func(i int, what string) {
		s.row(what + " of activity " + strconv.Itoa(i))
		s.number("the activity number", i, i)
		s.number("the mode (use the mm format for several)", 1, 1)
	}
	for i := 0; i <= last && s.err == nil; i++ {
		startRow(i, "the successors")
		first := len(s.Problem.Links)
		s.readSuccessors(i, 0, last, model.SS)
		for k := first; k < len(s.Problem.Links); k++ {
			s.Problem.Links[k].Lag = s.parse(strings.Trim(s.word("a lag such as [3]"), "[]"), "a lag", -model.MaxAmount, model.MaxAmount)
		}
	}
	for i := 0; i <= last && s.err == nil; i++ {
		startRow(i, "the duration")
		s.addActivity(strconv.Itoa(i), 0, s.readMode(renewable+budgets))
	}
	if renewable+budgets > 0 {
		s.row("the capacities")
	}
	s.readCapacities(renewable, budgets)
	s.end()
	// Activity 0 is the start of the project, which a lag must not push later.
	if s.err == nil && slices.ContainsFunc(s.Problem.Links, func(l model.Link) bool { return l.To == 0 }) {
		s.Problem.Activities[0].Deadline = model.At(s.Problem.Activities[0].Modes[0].Duration)
	}
}

// readRCP reads Patterson's format, whose records may wrap over lines.
func readRCP(s *scanner) {
	activities, resources := s.count("the number of activities"), s.count("the number of resources")
	s.readCapacities(resources, 0)
	for i := range s.upTo(activities) {
		s.addActivity(strconv.Itoa(i), 0, s.readMode(resources))
		s.readSuccessors(i, 1, activities, model.FS)
	}
	s.end()
}

// readRCMP reads MPLIB, where a link may name a project that is yet to come.
func readRCMP(s *scanner) {
	type reference struct {
		from, line int
		id         string
	}
	var references []reference
	index := map[string]int{}
	projects, resources := s.count("the number of projects"), s.count("the number of resources")
	s.readCapacities(resources, 0)
	for project := range s.upTo(projects) {
		activities, release := s.count("the number of activities"), s.amount("the release date")
		for range s.upTo(resources) {
			s.number("the flag for a resource in use", 0, 1)
		}
		for i := range s.upTo(activities) {
			id := strconv.Itoa(project) + ":" + strconv.Itoa(i)
			index[id], s.Projects = len(s.IDs), append(s.Projects, project)
			s.addActivity(id, release, s.readMode(resources))
			for range s.upTo(s.count("the number of successors")) {
				successor := s.word("a successor")
				references = append(references, reference{index[id], s.line, successor})
			}
		}
	}
	s.end()
	for _, r := range references {
		to, known := index[r.id]
		if s.Problem.Links = append(s.Problem.Links, model.Link{From: r.from, To: to}); !known {
			s.line = r.line
			s.fail("successor %.20q is not in the file; write it as project:activity, both from 1", r.id)
		}
	}
}
