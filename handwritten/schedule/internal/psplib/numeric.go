package psplib

import (
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readSCH reads ProGen/max, whose links are all start to start.
func readSCH(s *scanner) *Instance {
	in := &Instance{}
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
		first := len(in.Problem.Links)
		for k := s.count("the number of successors"); k > 0 && s.err == nil; k-- {
			in.addLink(model.Link{From: i, To: s.number("a successor", 0, last), Type: model.SS})
		}
		for k := first; k < len(in.Problem.Links); k++ {
			lag := strings.Trim(s.word("a lag such as [3]"), "[]")
			in.Problem.Links[k].Lag = s.parse(lag, "a lag", -model.MaxAmount, model.MaxAmount)
		}
	}
	for i := 0; i <= last && s.err == nil; i++ {
		startRow(i, "the duration")
		in.addActivity(strconv.Itoa(i), model.Activity{Modes: []model.Mode{readMode(s, renewable+budgets)}})
	}
	if renewable+budgets > 0 {
		s.row("the capacities")
	}
	in.readCapacities(s, renewable, false)
	in.readCapacities(s, budgets, true)
	s.end()
	// Activity 0 is the start of the project, which a lag must not push later.
	for _, l := range in.Problem.Links {
		if l.To == 0 && s.err == nil {
			in.Problem.Activities[0].Fixed = model.At(0)
		}
	}
	return in
}

// readRCP reads Patterson's format, whose records may wrap over lines.
func readRCP(s *scanner) *Instance {
	in := &Instance{}
	activities, resources := s.count("the number of activities"), s.count("the number of resources")
	in.readCapacities(s, resources, false)
	for i := 0; i < activities && s.err == nil; i++ {
		in.addActivity(strconv.Itoa(i+1), model.Activity{Modes: []model.Mode{readMode(s, resources)}})
		for k := s.count("the number of successors"); k > 0 && s.err == nil; k-- {
			in.addLink(model.Link{From: i, To: s.number("a successor", 1, activities) - 1})
		}
	}
	s.end()
	return in
}

// readRCMP reads MPLIB, where a link may name a project that is yet to come.
func readRCMP(s *scanner) *Instance {
	type reference struct {
		from, line int
		id         string
	}
	in, index := &Instance{}, map[string]int{}
	var references []reference
	projects, resources := s.count("the number of projects"), s.count("the number of resources")
	in.readCapacities(s, resources, false)
	for project := 1; project <= projects && s.err == nil; project++ {
		activities, release := s.count("the number of activities"), s.amount("the release date")
		for r := 0; r < resources && s.err == nil; r++ {
			s.number("the flag for a resource in use", 0, 1)
		}
		for i := 1; i <= activities && s.err == nil; i++ {
			id := strconv.Itoa(project) + ":" + strconv.Itoa(i)
			index[id], in.Projects = len(in.IDs), append(in.Projects, project)
			in.addActivity(id, model.Activity{Release: release, Modes: []model.Mode{readMode(s, resources)}})
			for k := s.count("the number of successors"); k > 0 && s.err == nil; k-- {
				successor := s.word("a successor")
				references = append(references, reference{from: index[id], line: s.line, id: successor})
			}
		}
	}
	s.end()
	for _, r := range references {
		to, ok := index[r.id]
		if !ok {
			s.line = r.line
			s.fail("successor %.20q is not in the file; write it as project:activity, both from 1", r.id)
			break
		}
		in.addLink(model.Link{From: r.from, To: to})
	}
	return in
}
