package procedural

import (
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

type spot struct{ x, y, z milli }

func (s spot) plus(t spot) spot { return spot{s.x + t.x, s.y + t.y, s.z + t.z} }

func (s spot) vector() shared.Vector {
	return shared.Vector{X: s.x.float(), Y: s.y.float(), Z: s.z.float()}
}

// apart returns a little less than the distance between two spots, seen from above.
func (s spot) apart(t spot) milli {
	// In whole units, so that the squares cannot overflow.
	x, z := (s.x-t.x)/1000, (s.z-t.z)/1000
	return 1000 * milli(math.Sqrt(float64(x*x+z*z)))
}

func polar(distance milli, angle tenths) spot {
	return spot{x: angle.cos(distance), z: angle.sin(distance)}
}

// plot is something that needs a circle of its own, seen from above.
type plot struct {
	radius milli
	place  func(centre spot)
}

// room is the radius with a margin.
func (p plot) room() milli { return p.radius.times(1.08) + of(4) }

// scatter sets plots down at random, the first at the centre and none touching another, and returns the plot of them all.
func scatter(d dice, plots []plot) plot {
	if len(plots) == 1 {
		return plots[0]
	}
	type cell struct{ x, z milli }
	var size milli
	for _, p := range plots {
		size += p.room()
	}
	size = 2 * size / milli(len(plots))
	// Each plot is listed in every cell that its square touches.
	grid := map[cell][]int{}
	cells := func(at spot, room milli) func(func(cell) bool) {
		return func(yield func(cell) bool) {
			for x := (at.x - room) / size; x <= (at.x+room)/size; x++ {
				for z := (at.z - room) / size; z <= (at.z+room)/size; z++ {
					if !yield(cell{x, z}) {
						return
					}
				}
			}
		}
	}
	spots := make([]spot, len(plots))
	isFree := func(at spot, room milli) bool {
		for c := range cells(at, room) {
			if slices.ContainsFunc(grid[c], func(other int) bool { return at.apart(spots[other]) < room+plots[other].room() }) {
				return false
			}
		}
		return true
	}

	var area, radius milli
	for i, p := range plots {
		// The search begins within a circle of twice the area so far, and widens until it finds a gap.
		room := p.room()
		for within := 1000 * milli(math.Sqrt(float64(2*area))); i > 0; within += room / 8 {
			if spots[i] = polar(within.times(math.Sqrt(d.number(0.1, 1))), d.angle()); isFree(spots[i], room) {
				spots[i].y = room.times(d.number(-0.3, 0.3))
				break
			}
		}
		for c := range cells(spots[i], room) {
			grid[c] = append(grid[c], i)
		}
		area += (room / 1000) * (room / 1000)
		radius = max(radius, spots[i].apart(spot{})+room)
	}
	return plot{radius, func(centre spot) {
		for i, p := range plots {
			p.place(centre.plus(spots[i]))
		}
	}}
}

// beside returns a spot near the origin where a circle clears every system.
func beside(d dice, radius milli, systems []*geometry.System) (spot, error) {
	const furthest milli = 1e12
	room := plot{radius: radius}.room()
	for distance := milli(0); distance < furthest; distance += max(room, distance) / 16 {
		for range 8 {
			at := polar(distance, d.angle())
			circle := geometry.System{At: geometry.PointOf(at.vector()), Reach: room.float()}
			isInTheWay := func(system *geometry.System) bool {
				// A system whose centre has an orbit may come as far again from where it is now.
				return circle.At.Distance(system.At) < circle.Reach+system.Reach+system.Range+system.Range
			}
			if !slices.ContainsFunc(systems, isInTheWay) {
				return at, nil
			}
		}
	}
	return spot{}, runtime.CodeInvalidArguments.Errorf("/universeId: the universe's systems reach out beyond a billion units, which leaves no room beside them; generate a new universe instead")
}
