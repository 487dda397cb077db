package evolve

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// retries is how many times over a block's activities may be placed before
	// its template is used, and lastRetries the same where it has none.
	retries     = 4
	lastRetries = 30
	maxRetried  = 50_000
	// farSlide is the number of failed shifts after which, in a large plan, a
	// template skips to where the last such one came to rest.
	farSlide      = 16
	farSlideAbove = 500
)

// blockState serves the activities that maximum lags tie into blocks. A block is
// placed as a whole (Franck, Neumann and Schwindt 2001).
type blockState struct {
	// raised is how early each member of the current block may be, and slot
	// its position in the block's list.
	raised []window
	slot   []int32
	slidTo Time
	// blockKeys is by block label.
	blockKeys []Time
}

// template is a plan for one block alone, which fits anywhere that is empty enough.
type template struct {
	members []int32
	modes   []int32
	offsets [2][]Time // by direction
	length  Time
}

func (s *Space) addTemplates(plans []*instance.Solution) {
	s.templates = map[int32]*template{}
	for b, members := range s.in.Blocks() {
		if b >= len(plans) || plans[b] == nil || slices.ContainsFunc(members, s.isPinned) {
			continue
		}
		plan, first := plans[b], slices.Min(plans[b].Starts)
		t := &template{members: members, modes: plan.Modes, length: plan.Makespan - first}
		for k, i := range members {
			end := plan.Starts[k] + s.in.Activities[i].Modes[plan.Modes[k]].Duration
			t.offsets[forward] = append(t.offsets[forward], plan.Starts[k]-first)
			t.offsets[backward] = append(t.offsets[backward], plan.Makespan-end)
		}
		s.templates[s.in.Block[members[0]]] = t
	}
}

// sortByBlocks sorts by key within each block, and the blocks by their first key
// as far as the arcs between them allow.
func (d *decoder) sortByBlocks(dir direction) {
	work := d.sort(d.order)
	blockKeys := d.blockKeys
	for _, i := range slices.Backward(d.order) {
		blockKeys[d.in.Block[i]] = d.keys[i]
	}
	for k := range d.in.Order {
		if dir == backward {
			k = len(d.order) - 1 - k
		}
		i := d.in.Order[k]
		for _, a := range d.sides[dir].before[i] {
			blockKeys[d.in.Block[i]] = max(blockKeys[d.in.Block[i]], blockKeys[d.in.Block[a.From]])
		}
	}
	for i, block := range d.in.Block {
		if d.keys[i] = Time(block); dir == backward {
			d.keys[i] = -d.keys[i]
		}
	}
	work += d.sort(d.order)
	for i, block := range d.in.Block {
		d.keys[i] = blockKeys[block]
	}
	d.meter.Add(work + d.sort(d.order) + 10*len(d.order) + 2*len(d.in.Arcs))
}

func (d *decoder) passByBlocks() {
	d.slidTo = 0
	for list := d.order; len(list) > 0 && !d.failed; {
		label := d.in.Block[list[0]]
		members, t := list[:d.blockSize[label]], d.templates[label]
		switch list = list[len(members):]; {
		case len(members) == 1:
			d.place(members[0])
		case t == nil:
			d.failed = !d.placeBlock(members, lastRetries)
		case !d.placeBlock(members, retries):
			d.slide(t)
		}
	}
}

// placeBlock places members in turn. When one lands too late for a maximum lag
// from an earlier one, that one and all after it are taken out, to start later.
// If that goes on too long, it leaves none placed.
func (d *decoder) placeBlock(members []int32, retries int) (placed bool) {
	sd := &d.sides[d.dir]
	for k, i := range members {
		d.slot[i], d.raised[i] = int32(k), d.follow(window{start: d.floor[d.dir][i]}, sd.before[i])
	}
	k := 0
	for tries := min(retries*len(members)+8, len(members)+maxRetried); k < len(members); tries-- {
		if tries == 0 {
			d.takeOut(members[:k])
			return false
		}
		i := members[k]
		w := d.raised[i]
		for at := range sd.into[i] {
			if int(d.slot[sd.into[i][at].From]) < k {
				w = d.follow(w, sd.into[i][at:at+1])
			}
		}
		if d.isPinned(i) {
			d.miss(i, w)
		} else {
			start, end := d.fit(i, w)
			d.put(i, start, end)
		}
		resume := d.raiseEarlier(i, k)
		d.takeOut(members[resume : k+1])
		k = resume
		d.meter.Add(30 + 4*(len(sd.into[i])+len(sd.outOf[i])))
	}
	return true
}

// raiseEarlier raises the members that i, in position k, leaves too early, and
// returns the position of the first, or k+1.
func (d *decoder) raiseEarlier(i int32, k int) (resume int) {
	resume = k + 1
	arcs := d.sides[d.dir].outOf[i]
	for at := range arcs {
		to := arcs[at].To
		if int(d.slot[to]) > k {
			continue
		}
		switch w := d.follow(d.raised[to], arcs[at:at+1]); {
		case w.start <= d.Starts[to] && w.end <= d.Ends[to]:
		case d.isPinned(to) || max(w.start, w.end) > 3*d.in.Horizon:
			d.miss(to, w)
		default:
			d.raised[to], resume = w, min(resume, int(d.slot[to]))
		}
	}
	return resume
}

func (d *decoder) takeOut(activities []int32) {
	for _, i := range activities {
		if !d.isPinned(i) {
			d.board.Give(i, &d.mode(i).Load, d.Starts[i], d.Ends[i])
		}
	}
}

// slide moves a template later until all of it fits.
func (d *decoder) slide(t *template) {
	offsets := t.offsets[d.dir]
	var at Time
	for k, i := range t.members {
		d.setMode(i, t.modes[k])
		earliest := d.follow(window{start: d.floor[d.dir][i]}, d.sides[d.dir].before[i])
		at = max(at, d.startIn(earliest, d.mode(i))-offsets[k])
	}
	shifts := 0
	for k := 0; k < len(t.members); {
		i := t.members[k]
		d.meter.Add(20)
		start, end := d.board.FitLoad(i, &d.mode(i).Load, at+offsets[k])
		if start == at+offsets[k] {
			d.put(i, start, end)
			k++
			continue
		}
		d.takeOut(t.members[:k])
		at, k = start-offsets[k], 0
		if shifts++; shifts == farSlide && len(d.order) > farSlideAbove {
			at = max(at, d.slidTo-4*t.length)
		}
	}
	if shifts >= farSlide {
		d.slidTo = at
	}
}
