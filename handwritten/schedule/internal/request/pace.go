package request

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// AtPace cuts the stretches of a mode's crew where a member's capacity changes what they give to its effort.
func (p *Project) AtPace(stretches []Stretch, mode *model.Mode, crew []model.Assignment, hours calendar.Hours) []Stretch {
	for _, member := range crew {
		if !p.Base.Yields(&mode.Needs[member.Need], member.Resource) {
			continue
		}
		name, resource := p.ResourceNames[member.Resource], &p.Base.Resources[member.Resource]
		var parts []Stretch
		for _, s := range stretches {
			if s.Resources[name] == 0 || s.Resources[name] > p.Amount(resource.Person) || s.Work == 0 {
				parts = append(parts, s)
				continue
			}
			for _, hold := range resource.Given([]model.Hold{{Segment: model.Segment{Start: s.Start, End: s.End}, Amount: resource.Person, Yields: true}}) {
				part := Stretch{Start: hours.Next(hold.Start), End: hours.Prev(hold.End), Work: hours.Work(hold.Start, hold.End), Resources: maps.Clone(s.Resources)}
				if part.Resources[name] = p.Amount(hold.Amount); part.Work > 0 {
					part.Resumes, s.Resumes = s.Resumes, false
					parts = Extend(parts, part, hours)
				}
			}
		}
		stretches = parts
	}
	return stretches
}

// Extend appends a stretch, as part of the last if it only goes on with that.
func Extend(stretches []Stretch, s Stretch, hours calendar.Hours) []Stretch {
	if k := len(stretches) - 1; k >= 0 && !s.Resumes && maps.Equal(stretches[k].Resources, s.Resources) && hours.Work(stretches[k].End, s.Start) <= 0 {
		stretches[k].End, stretches[k].Work = s.End, stretches[k].Work+s.Work
		return stretches
	}
	return append(stretches, s)
}

// pacedWay returns the mode of a started effort with its crew as the only candidates, and that crew, if their pace may change.
func (t *tracker) pacedWay() (*model.Mode, []model.Assignment) {
	m, crew, exact := t.wayOf(t.work, t.Row)
	if !exact || t.Restaffed || crew == nil {
		return nil, nil
	}
	mode := t.work.Modes[m]
	mode.Needs = make([]model.Need, len(crew))
	for k, member := range crew {
		resource := &t.Base.Resources[member.Resource]
		for range resource.Shortfalls(t.Now.Time, t.plannedEnd) {
			if t.Row.Resources[t.ResourceNames[member.Resource]] > t.Amount(resource.Person) {
				return nil, nil // only one person can go part time, and it has several of a pool
			}
		}
		need := t.work.Modes[m].Needs[member.Need]
		need.Resources, need.Count = []int{member.Resource}, int(member.Amount/need.Amount)
		mode.Needs[k], crew[k].Need = need, k
	}
	if !t.Base.Paced(&mode) {
		return nil, nil
	}
	return &mode, crew
}

// People returns how many full-time people share a row's effort in a stretch that has some resources, or 0 if it is another crew's.
func People(row *gen.Row, resources map[string]float64) (people float64) {
	if !slices.Equal(codec.Keys(resources), codec.Keys(row.Resources)) {
		return 0
	}
	for _, member := range row.Assignments {
		if member.Skill != nil || row.Assignments[0].Skill == nil {
			people += member.Amount + resources[member.Resource] - row.Resources[member.Resource]
		}
	}
	return people
}

// workIn returns the work in some stretches, as time at the pace at which the row ends.
func (t *tracker) workIn(stretches []Stretch) model.Time {
	var work float64
	for _, s := range stretches {
		work += float64(t.Clock.Length(s.Work, t.work.Elapsed()) * cmp.Or(People(t.Row, s.Resources)/max(People(t.Row, t.Row.Resources), 1e-9), 1))
	}
	return t.Clock.derived(work, t.work.Elapsed())
}
