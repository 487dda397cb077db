package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/profile"
)

// quickActivity is all that the inner loop needs of one activity. Mispredicted
// branches are most of that loop's time, so the first arcs are read without one.
type quickActivity struct {
	need     uint64
	duration Time
	first    [3]quickArc
	more     []quickArc
}

type quickArc struct{ from, lag int32 }

// noLag is too far back to bind in a plan that fits a grid.
const noLag = -1 << 30

func (s *Space) quickActivities(before [][]instance.Arc) []quickActivity {
	all := make([]quickActivity, len(before))
	for i, arcs := range before {
		load := &s.layout.Loads[i][0]
		q := quickActivity{need: load.Need(), duration: load.Duration, first: [3]quickArc{{lag: noLag}, {lag: noLag}, {lag: noLag}}}
		for k, a := range arcs {
			if arc := (quickArc{from: a.From, lag: int32(max(a.Lag, noLag))}); k < len(q.first) {
				q.first[k] = arc
			} else {
				q.more = append(q.more, arc)
			}
		}
		all[i] = q
	}
	return all
}

// quickPass is [decoder.pass] for one mode each, no loops and a grid.
func (d *decoder) quickPass() {
	grid := d.profile.(*profile.Grid)
	grid.Reserve(3 * d.in.Horizon)
	cells, guards := grid.Cells()
	all, floor, starts, ends := d.sides[d.dir].quick, d.floor[d.dir], d.start, d.end
	var makespan, scanned Time
	for _, i := range d.order {
		q := &all[i]
		from := max(floor[i], starts[q.first[0].from]+Time(q.first[0].lag),
			starts[q.first[1].from]+Time(q.first[1].lag), starts[q.first[2].from]+Time(q.first[2].lag))
		for _, a := range q.more {
			from = max(from, starts[a.from]+Time(a.lag))
		}
		start := Time(profile.FirstFit(cells, guards, q.need, int(from), int(q.duration)))
		end := start + q.duration
		held := cells[start:end]
		for t := range held {
			held[t] -= q.need
		}
		starts[i], ends[i], makespan, scanned = start, end, max(makespan, end), scanned+end-from
	}
	grid.Touched(makespan)
	d.makespan = makespan
	d.meter.Add(grid.Work() + 20*len(all) + len(d.in.Arcs)/2 + int(scanned)*2/3)
}
