package evolve

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// plainSamples is how many of a population's first plans owe nothing to chance.
const plainSamples = 4

// sample makes the decoder's list and modes from priority rules: latest finish or
// latest start first, blurred by chance.
func (p *Population) sample(serial int) direction {
	in, dir := p.in, forward
	if p.symmetric && serial%2 == 1 {
		dir = backward
	}
	var path Time
	for i := range in.Activities {
		path = max(path, in.Head[i]+in.Activities[i].Shortest)
		if p.keys[i] = min(p.lower-in.Tail[i], in.LatestEnd[i]); dir == backward {
			p.keys[i] = -in.Head[i]
		}
	}
	if len(in.Projects) > 0 {
		p.hastenProjects(serial)
	}
	blur := p.rand.Below64(path/2+1) + 1
	for i := range in.Activities {
		byStart := serial >= plainSamples/2
		if serial >= plainSamples {
			p.keys[i], byStart = p.keys[i]+p.rand.Below64(blur), p.rand.Percent(50)
		}
		if byStart {
			p.keys[i] -= in.Activities[i].Shortest
		}
	}
	p.meter.Add(10 * len(p.keys))
	p.topological(dir)
	p.sortOrder(dir, false)
	if p.trials = 0; in.MultiMode {
		p.chooseModes(min(serial, 10))
		if len(in.Budgets) == 0 && serial%3 != 2 || serial%3 == 1 {
			p.trials = 100
		}
	}
	return dir
}

// hastenProjects lowers the keys so that each project aims at a finish. The first
// sample takes the due dates. The rest queue the projects, by due date or by work
// for weight (Smith's rule), since sharing the resources evenly makes all late.
func (p *Population) hastenProjects(serial int) {
	type queued struct {
		model.Project
		work, rank float64
	}
	in := p.in
	total, queue := 1.0, make([]queued, len(in.Projects))
	for i := range in.Activities {
		total += burden(in, &in.Activities[i].Modes[0])
	}
	for g, project := range in.Projects {
		q := queued{Project: project, rank: float64(project.Due)}
		for _, i := range project.Activities {
			q.work += burden(in, &in.Activities[i].Modes[0])
		}
		if serial%2 == 1 {
			q.rank = q.work / float64(project.Weight)
		}
		if serial >= plainSamples {
			q.rank *= float64(100 + p.rand.Below(100))
		}
		queue[g] = q
		p.meter.Add(50 + 15*len(project.Activities))
	}
	slices.SortStableFunc(queue, func(a, b queued) int { return cmp.Compare(a.rank, b.rank) })
	var done float64
	for _, q := range queue {
		done += q.work
		finish := Time(min(done/total, 1) * float64(p.lower))
		if serial == 0 {
			finish = q.Due
		} else if serial%4 == 3 {
			finish = max(finish, q.Due)
		}
		for _, i := range q.Activities {
			p.keys[i] = min(p.keys[i], finish)
		}
	}
	for _, i := range slices.Backward(in.Order) {
		for _, a := range p.sides[backward].before[i] {
			p.keys[i] = min(p.keys[i], p.keys[a.From]-in.LeastGap(a))
		}
	}
	p.meter.Add(15*len(p.keys) + 5*len(in.Arcs))
}
