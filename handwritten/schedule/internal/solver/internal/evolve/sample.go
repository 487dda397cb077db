package evolve

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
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
	p.calm()
	for i := range in.Activities {
		if i < in.Real {
			path = max(path, in.Head[i]+in.Activities[i].Shortest)
		}
		if p.keys[i] = min(p.lower-max(in.Tail[i], 0), in.LatestEnd[i]); dir == backward {
			p.keys[i] = -in.Head[i]
		}
	}
	if due := slices.Concat(in.Projects[instance.Overdue], in.Projects[instance.Lateness]); len(due) > 0 {
		p.hastenProjects(due, serial)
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
	if in.Has(instance.Priority) && serial%2 == 0 {
		p.rankFirst()
	} else if in.Has(instance.SetupTime) && serial%3 != 2 {
		p.batchFamilies(serial)
	}
	p.meter.Add(10 * len(p.keys))
	p.topological(dir)
	p.sortOrder(dir, false)
	// Where price comes first, the first plan is the quickest and the second the cheapest.
	// The rest close in on the least value of time that keeps the deadlines.
	if p.spending = p.thrifty && serial == 0; serial > 1 {
		p.timeValue = p.urgency
	}
	if len(p.open) > 0 {
		chance := min(serial, 10)
		if p.thrifty {
			chance /= 10
		}
		p.chooseModes(chance)
		if len(in.Budgets) == 0 && serial%3 != 2 || serial%3 == 1 {
			p.trials = 100
		}
	}
	if clear(p.Crews); p.thrifty {
		p.cheapening = 100
		for k := 0; k < len(p.staffed) && !p.spending; k++ {
			if float64(p.rand.Below(100)) >= 50*p.timeValue {
				p.drawCrew(p.staffed[k], int(float64(maxNoise)*min(p.timeValue, 4)))
			}
		}
	}
	if serial >= plainSamples {
		p.noise = p.rand.Below(maxNoise + 1)
	}
	for _, i := range p.cut {
		p.whole[i] = serial%4 != 1 && (serial < plainSamples || p.rand.Percent(80))
	}
	for r := 0; r < len(p.board.Reserve) && serial > 0; r++ {
		// The least that would do is somewhere below the peaks of the best plan so far.
		if p.best != nil && r == 0 {
			p.gauge.Measure(in, p.best.Clone())
		}
		if in.Resources[r].Source >= 0 {
			p.board.Reserve[r] = max(in.Capacities[r]-p.gauge.Peaks[r]*int64(50+p.rand.Below(60))/100, 0)
		}
	}
	return dir
}

// rankFirst puts the keys of each priority before those of the next, and those of its predecessors with them.
func (p *Population) rankFirst() {
	span := max(slices.Max(p.keys[:p.in.Real])-slices.Min(p.keys[:p.in.Real]), 0) + 1
	for i := range p.in.Real {
		p.keys[i] -= model.AddProduct(0, min(span, instance.Never>>20), int64(min(p.in.Activities[i].Rank, 1<<16)))
	}
	p.pullPredecessors()
}

// batchFamilies gives the work of one family that is about as urgent the same key.
func (p *Population) batchFamilies(serial int) {
	keys := p.keys[:p.in.Real]
	first := slices.Min(keys)
	batches := 1 + p.rand.Below64(int64(min(serial, 8))+1)
	width := (slices.Max(keys)-first)/batches + 1
	salt, room := p.rand.Next(), min(width, instance.Never>>24)
	for i := range keys {
		family := effort.Rand(salt + uint64(p.in.Activities[i].Family))
		keys[i] = ((keys[i]-first)/width<<10+family.Below64(1<<10))*room + (keys[i]-first)%width%room
	}
	p.board.Append = p.rand.Percent(50)
}

func (p *Population) pullPredecessors() {
	for _, i := range slices.Backward(p.in.Order) {
		for _, a := range p.sides[backward].before[i] {
			p.keys[i] = min(p.keys[i], p.keys[a.From]-p.in.LeastGap(a))
		}
	}
	p.meter.Add(15*len(p.keys) + 5*len(p.in.Arcs))
}

// hastenProjects lowers the keys so that each project aims at a finish. The first
// sample takes the due dates. The rest queue the projects, by due date or by work
// for weight (Smith's rule), since sharing the resources evenly makes all late.
func (p *Population) hastenProjects(projects []model.Project, serial int) {
	type queued struct {
		model.Project
		work, rank float64
	}
	in := p.in
	total, queue := 1.0, make([]queued, len(projects))
	for i := range in.Real {
		total += burden(in, &in.Activities[i].Modes[0])
	}
	for g, project := range projects {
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
	p.pullPredecessors()
}
