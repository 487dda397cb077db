package solver

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/shop"
)

// Edge finding gets up to boundWork once boundAt of a shop's search is over.
const boundWork, boundAt = 20_000_000, 0.05

// workshop is an instance that is a job shop, or a flexible one.
type workshop struct {
	shop.Shop
	// bounded is set once the first worker has raised the lower bound.
	bounded bool
}

// newWorkshop returns nil unless the makespan comes first, work holds one machine at
// a time and all of it, and each link has one activity wait for the end of another.
func newWorkshop(in *instance.Instance) *workshop {
	if !in.IsShiftable() || in.Real < len(in.Activities) || in.Levels[0] != instance.Makespan || in.Cyclic || len(in.Budgets) > 0 || len(in.Capacities) == 0 {
		return nil
	}
	w := &workshop{Shop: shop.Shop{Machines: len(in.Capacities)}}
	for i := range in.Activities {
		a := &in.Activities[i]
		operation := shop.Operation{Release: a.Release}
		for _, mode := range a.Modes {
			choice := shop.Choice{Machine: shop.NoMachine, Duration: mode.Duration}
			for _, u := range mode.Uses {
				if choice.Machine = u.Resource; len(mode.Uses) > 1 || 2*u.Amount <= in.Capacities[u.Resource] {
					return nil
				}
			}
			operation.Choices = append(operation.Choices, choice)
		}
		// The search knows no dates but the last.
		if w.Operations = append(w.Operations, operation); a.Due != in.Activities[0].Due {
			return nil
		}
	}
	for _, a := range in.Arcs {
		link, from := shop.Link{From: int(a.From), To: int(a.To), Lag: a.Lag}, &in.Activities[a.From]
		if !a.FromEnd {
			link.Lag -= from.Longest
		}
		if a.ToEnd || link.Lag < 0 || !a.FromEnd && from.Shortest != from.Longest {
			return nil
		}
		w.Links = append(w.Links, link)
	}
	return w
}

func (w *worker) searchShop(meter *effort.Meter, progress float64) {
	if w.tabu == nil {
		w.tabu = shop.New(&w.shop.Shop, w.rand.Fork())
		w.tabu.Offer(shop.Plan{Starts: w.found.Starts, Choices: w.found.Modes, Makespan: w.found.Makespan}, meter)
	}
	if w.index == 0 && !w.shop.bounded && progress >= boundAt {
		brief := w.meter(min(boundWork, w.budget/32))
		w.shop.bounded, w.bound.Levels[0] = true, shop.LowerBound(&w.shop.Shop, w.bound.Levels[0], w.found.Levels[0], brief)
		meter.Spent += brief.Spent
		return
	}
	if plan := w.tabu.Run(meter, w.bound.Levels[0]); plan.Makespan < w.found.Makespan {
		if s := w.in.NewSolution(plan.Starts, plan.Choices, nil); w.in.Fits(s) {
			w.keep(s)
		}
	}
}
