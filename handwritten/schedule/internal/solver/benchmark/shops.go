package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readShop reads a job shop or, with flexible, one in which an operation has a choice of machines.
func readShop(text string, flexible bool) (*model.Problem, error) {
	p := &model.Problem{}
	_, jobs, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for line := range strings.Lines(jobs) {
		fields, first := strings.Fields(line), len(p.Activities)
		take := func() (number int64) {
			if len(fields) > 0 {
				number, fields = whole(fields[0]), fields[1:]
			}
			return number
		}
		if flexible {
			take()
		}
		for len(fields) > 0 {
			var a model.Activity
			choices := int64(1)
			if flexible {
				choices = take()
			}
			for range min(choices, int64(len(fields))) {
				machine := int(take())
				a.Modes = append(a.Modes, model.Mode{Duration: take(), Demands: []model.Demand{{Resource: machine, Amount: 1}}})
				for len(p.Resources) <= min(machine, len(text)) {
					p.Resources = append(p.Resources, model.Resource{Capacity: 1})
				}
			}
			if i := len(p.Activities); i > first {
				p.Links = append(p.Links, model.Link{From: i - 1, To: i})
			}
			p.Activities = append(p.Activities, a)
		}
	}
	return p, p.Validate()
}

var dznArray, dznWord = regexp.MustCompile(`(?ms)^(\w+) = \[(.*?)\];`), regexp.MustCompile(`\w+`)

// readSkills reads a multi-skill project in MiniZinc's data format.
func readSkills(text string) (*model.Problem, error) {
	arrays := map[string][]string{}
	for _, match := range dznArray.FindAllStringSubmatch(text, -1) {
		arrays[match[1]] = dznWord.FindAllString(match[2], -1)
	}
	skills := len(arrays["sreq"]) / max(len(arrays["dur"]), 1)
	if skills == 0 || len(arrays["pred"]) != len(arrays["succ"]) {
		return nil, fmt.Errorf("it lacks one of dur, sreq, pred and succ")
	}
	p, skilled := &model.Problem{}, make([][]int, skills)
	for mastery := range slices.Chunk(arrays["mastery"], skills) {
		for skill, has := range mastery {
			if has == "true" {
				skilled[skill] = append(skilled[skill], len(p.Resources))
			}
		}
		p.Resources = append(p.Resources, model.Resource{Capacity: 1})
	}
	for i, duration := range arrays["dur"] {
		mode := model.Mode{Duration: whole(duration)}
		for skill, people := range skilled {
			if count := whole(arrays["sreq"][i*skills+skill]); count > 0 {
				mode.Needs = append(mode.Needs, model.Need{Resources: people, Count: int(count), Amount: 1})
			}
		}
		p.Activities = append(p.Activities, model.Activity{Modes: []model.Mode{mode}})
	}
	for k, from := range arrays["pred"] {
		p.Links = append(p.Links, model.Link{From: int(whole(from)) - 1, To: int(whole(arrays["succ"][k])) - 1})
	}
	return p, p.Validate()
}

// workday is the ticks in a unit of time of a problem from [withDayOff].
const workday = 8 * calendar.Hour

// withDayOff puts a problem on a five-day week, in which its first resource has the second Wednesday off.
func withDayOff(p *model.Problem) {
	const monday = calendar.Time(20514 * calendar.Day)
	week := calendar.Standard()
	p.Calendar, week.Exceptions = calendar.New(week, monday), []calendar.Exception{{First: monday + 9*calendar.Day, Last: monday + 9*calendar.Day}}
	own := calendar.New(week, monday)
	for i := range p.Activities {
		mode := &p.Activities[i].Modes[0]
		if mode.Duration *= workday; model.Amount(mode.Demands, 0) > 0 {
			mode.Calendar = own
		}
	}
}
