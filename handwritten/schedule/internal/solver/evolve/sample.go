package evolve

import "github.com/tenon/tenon/handwritten/schedule/internal/solver/instance"

// sample makes the decoder's list and modes from priority rules: latest finish
// first, blurred by chance in all but the first of a population.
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
	for _, project := range in.Projects {
		p.hasten(project.Activities, project.Due, project.Weight, serial)
	}
	blur := p.rand.Below64(path/2+1) + 1
	for i := range in.Activities {
		if serial > 3 {
			p.keys[i] += p.rand.Below64(blur)
		}
		if serial > 1 && p.rand.Percent(50) || serial == 2 || serial == 3 {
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

// hasten lowers the keys of a project's activities so that it aims at its due
// date or, by chance, later: the more so the lighter it is.
func (p *Population) hasten(activities []int, due Time, weight int64, serial int) {
	in, heaviest, shortestTail := p.in, weight, instance.Never
	if serial > 0 {
		for range 4 {
			heaviest = max(heaviest, in.Projects[p.rand.Below(len(in.Projects))].Weight)
		}
		due += p.rand.Below64(p.lower+1) >> (serial % 3) / 4 * min(heaviest/weight, 4)
	}
	for _, i := range activities {
		shortestTail = min(shortestTail, in.Tail[i])
	}
	for _, i := range activities {
		p.keys[i] = min(p.keys[i], min(due, p.lower)-in.Tail[i]+shortestTail-p.lower/8)
	}
}
