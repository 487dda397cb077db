package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// Join does each piece of work that pauses in a plan in one go instead, wherever that
// costs nothing: in the place of its first piece, of its last, or of one between.
func (p *Population) Join(plan *instance.Solution, meter *effort.Meter) *instance.Solution {
	p.meter = meter
	for _, first := range p.cut {
		for i := first; i >= 0 && p.pauses(plan, first) && !meter.Out(); i = p.in.Activities[i].After {
			if i != first && !p.in.PausesBefore(plan, int(i)) {
				continue
			}
			like := plan.Clone()
			for piece := first; piece >= 0; piece = p.in.Activities[piece].After {
				like.Starts[piece], like.Ends[piece] = plan.Starts[i], plan.Starts[i]
			}
			if joined := p.Follow(meter, like, nil); p.in.Beats(joined, plan) {
				plan = joined
			}
		}
	}
	return plan
}
