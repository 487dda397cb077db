package model

import (
	"fmt"
	"testing"
)

func TestStaffingsMixFullAndPartTimers(t *testing.T) {
	// Half a person is 1: two full-timers in one resource, and two half-timers.
	resources := []Resource{{Capacity: 4}, {Capacity: 1}, {Capacity: 1}, {}}
	var paces []int64
	for _, s := range Staffings(resources, []int{0, 1, 2, 3}, 2, 1, 3, 100) {
		paces = append(paces, s.Pace)
	}
	if got := fmt.Sprint(paces); got != "[2 1 4 3 2 5 4]" {
		t.Errorf("the paces are %s", got)
	}
}

func TestMatcherMovesAPersonToMakeRoom(t *testing.T) {
	var m Matcher
	m.Reset([]Need{{Count: 1}, {Count: 1}})
	m.Offer(7, 0b11, 1)
	if m.Offer(8, 0b01, 1); !m.Full() || m.Places[0].Need != 1 || m.Places[1].Need != 0 {
		t.Errorf("the places are %+v", m.Places)
	}
}

func TestEvaluateMeasuresEachGoal(t *testing.T) {
	mode := Mode{Duration: 2, Cost: 5, Demands: []Demand{{Resource: 0, Amount: 1}}}
	staffed := mode
	staffed.Needs = []Need{{Resources: []int{1}, Count: 2, Amount: 1}}
	p := &Problem{
		Activities: []Activity{{Modes: []Mode{staffed}, Family: 1}, {Modes: []Mode{mode}, Family: 2}},
		Resources:  []Resource{{Capacity: 1, Rate: 1.5, Setups: map[Change]Time{{1, 2}: 3}}, {Capacity: 3, Rate: 10}},
		Projects:   []Project{{Activities: []int{1}, Due: 5, Weight: 4}, {Activities: []int{0}, Due: 1, Weight: 1, Deadline: true}},
	}
	s := &Solution{Starts: []Time{0, 6}, Ends: []Time{2, 8}, Durations: []Time{2, 2}, Modes: []int{0, 0}, Crews: [][]Assignment{{{Resource: 1, Amount: 2}}, nil}}
	s.Setups = p.Changeovers(s)
	want := Score{Overdue: 1, Lateness: 12, Finish: 8, Makespan: 8, Cost: 56, SetupTime: 3, PeakLoad: 3}
	if got := Evaluate(p, s).Score; got != want || s.Setups[0] != (Setup{After: 0, Before: 1, Start: 3, End: 6, Duration: 3}) {
		t.Errorf("got %+v with %+v, want %+v", got, s.Setups, want)
	}
}
