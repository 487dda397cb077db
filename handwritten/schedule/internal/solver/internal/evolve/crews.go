package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// maxNoise is in hundredths of the mean demand for a person, or of a price.
	maxNoise = 100
	// crewDraws is how many crews are drawn in looking for a cheaper one.
	crewDraws = 3
	// lookAhead is how many later starts are tried for a crew that has less time off.
	lookAhead = 4
	// maxKnown bounds the crews that are kept to be used again.
	maxKnown = 20_000
)

// crewState is the room in which a decoder picks crews.
type crewState struct {
	matcher model.Matcher
	// offers is by candidate of the mode in hand, and ranked lists some of them.
	offers []offer
	ranked []int
	unit   instance.Load
	// known has the crews that were made, by a hash of their members.
	known map[uint64]*instance.Mode
}

// offer is when a candidate alone could first do the work, and how much it is preferred.
type offer struct {
	start, end Time
	rank       float32
	room       int
}

// changeCrews decides how a child's crews differ from its parents'.
func (p *Population) changeCrews() {
	p.restaffing, p.noise = 100, p.rand.Below(maxNoise+1)
	if p.thrifty || p.rand.Percent(20) {
		p.restaffing = p.rand.Below(101)
	}
	// Every mode that had a crew to pick may have been dropped.
	for range p.rand.Below(3) * min(len(p.staffed), 1) {
		if i := p.staffed[p.rand.Below(len(p.staffed))]; p.in.Has(instance.Price) && p.rand.Percent(70) {
			p.drawCrew(i, p.rand.Below(2*maxNoise))
		} else {
			p.Crews[i] = nil
		}
	}
}

func (d *decoder) drawCrew(i int32, noise int) {
	if d.in.Activities[i].Modes[d.Modes[i]].Needs != nil {
		d.Crews[i] = d.draw(i, d.Modes[i], noise)
	}
}

// draw returns a mode with a cheap crew, whenever that may be free.
func (d *decoder) draw(i, m int32, noise int) *instance.Mode {
	needs := d.in.Activities[i].Modes[m].Needs
	d.offers, d.ranked = d.offers[:0], d.ranked[:0]
	for k := range needs.Candidates {
		c := &needs.Candidates[k]
		d.offers = append(d.offers, offer{rank: float32(c.Price+1) * float32(1000+d.rand.Below(10*noise+10)), room: c.Room})
		d.rank(k)
	}
	d.fill(needs)
	return d.crew(i, m)
}

// rank puts a candidate among those ranked: first who ends first, and then by preference.
func (d *decoder) rank(k int) {
	own, at := &d.offers[k], len(d.ranked)
	for d.ranked = append(d.ranked, k); at > 0; at-- {
		other := &d.offers[d.ranked[at-1]]
		if other.end < own.end || other.end == own.end && other.rank <= own.rank {
			break
		}
		d.ranked[at] = d.ranked[at-1]
	}
	d.ranked[at] = k
	d.meter.Add(8 + 2*(len(d.ranked)-at))
}

// fill reports whether the ranked candidates fill every place.
func (d *decoder) fill(needs *instance.Needs) bool {
	d.matcher.Reset(needs.Needs)
	for _, k := range d.ranked {
		if d.matcher.Offer(k, needs.Candidates[k].Suits, d.offers[k].room); d.matcher.Full() {
			break
		}
	}
	d.meter.Add(15 + 6*len(d.ranked) + 8*len(d.matcher.Places))
	return d.matcher.Full()
}

// crew returns a mode staffed as the matcher has it.
func (d *decoder) crew(i, m int32) *instance.Mode {
	salt := uint64(i)<<40 + uint64(m)<<24
	var hash uint64
	for _, place := range d.matcher.Places {
		member := effort.Rand(salt + uint64(place.Resource))
		hash += member.Next()
	}
	if d.meter.Add(25); d.known[hash] != nil {
		return d.known[hash]
	}
	if d.known == nil || len(d.known) == maxKnown {
		d.known = map[uint64]*instance.Mode{}
	}
	crew := d.in.Staff(&d.in.Activities[i].Modes[m], d.matcher.Places)
	d.known[hash] = crew
	d.meter.Add(500 + 80*len(d.matcher.Places))
	return crew
}

// staff picks the crew with which an activity in a mode ends first, and returns its
// times. It keeps the old one, if there is one, unless another ends sooner.
func (d *decoder) staff(i, m int32, w window, old *instance.Mode) (best *instance.Mode, start, end Time) {
	mode := &d.in.Activities[i].Modes[m]
	needs, from := mode.Needs, w.start
	if needs.Uniform {
		from = d.startIn(w, mode)
	}
	from, _ = d.board.Fit(i, mode, from)
	ceiling := instance.Never
	if best = old; old != nil {
		if start, end = d.board.Fit(i, old, max(from, d.startIn(w, old))); end <= from+mode.Duration || needs.Uniform && start == from {
			return old, start, end
		}
		if d.thrifty && !d.spending {
			ceiling = old.Price
		}
	}
	d.prepareOffers(needs, old)
	for tries := 0; best == nil || tries < lookAhead && from+mode.Duration < end; {
		next, full := d.gather(i, mode, from)
		if full {
			crew := d.crew(i, m)
			at, until := d.board.Fit(i, crew, max(from, d.startIn(w, crew)))
			if crew.Price <= ceiling && (best == nil || until < end) {
				best, start, end = crew, at, until
			}
			if tries++; needs.Uniform && at == from {
				break
			}
		} else if next >= instance.Never {
			// Their calendars leave no moment in common for now.
			next = from + 1
		}
		if next >= instance.Never {
			break
		}
		from, _ = d.board.Fit(i, mode, next)
	}
	return best, start, end
}

func (d *decoder) prepareOffers(needs *instance.Needs, old *instance.Mode) {
	priced := d.in.Has(instance.Price)
	d.offers = d.offers[:0]
	for k := range needs.Candidates {
		c := &needs.Candidates[k]
		o := offer{start: -instance.Never, rank: c.Demand}
		if d.noise > 0 {
			o.rank += float32(d.rand.Below(d.noise)) / 100
		}
		if old != nil && model.Amount(old.Uses, c.Resource) > 0 {
			o.rank -= 0.5
		}
		if priced && (d.thrifty || d.noise < maxNoise/2) {
			o.rank = float32(c.Price+1) * (1 + float32(o.rank/64))
		}
		d.offers = append(d.offers, o)
	}
	d.meter.Add(6 * len(d.offers))
}

// gather fills the places from those who are free at a time, and reports whether
// that fills them all. It also returns the next time at which more are free.
func (d *decoder) gather(i int32, mode *instance.Mode, at Time) (next Time, full bool) {
	needs := mode.Needs
	next, d.ranked = instance.Never, d.ranked[:0]
	for k := range needs.Candidates {
		c, o := &needs.Candidates[k], &d.offers[k]
		if o.start < at {
			o.start, o.end = d.board.FitLoad(i, d.share(mode, c, 1), at)
		}
		if o.start > at {
			next = min(next, o.start)
			continue
		}
		if o.room = 1; c.Room > 1 {
			o.room = min(int((d.board.Room(c.Resource, o.start, o.end)-model.Amount(mode.Uses, c.Resource))/c.Amount), c.Room)
		}
		d.rank(k)
	}
	if d.meter.Add(12 * len(needs.Candidates)); d.fill(needs) {
		return next, true
	}
	for _, k := range d.ranked {
		if c, room := &needs.Candidates[k], d.offers[k].room; room < c.Room {
			more, _ := d.board.FitLoad(i, d.share(mode, c, room+1), at)
			next = min(next, max(more, at+1))
		}
	}
	return next, false
}

// share returns the load of a candidate alone in some places of a mode.
func (d *decoder) share(mode *instance.Mode, c *instance.Candidate, places int) *instance.Load {
	both := [2]instance.Use{{Resource: c.Resource}, {Resource: int(c.Strict)}}
	uses := both[:1+min(c.Strict, 1)]
	for k := range uses {
		if uses[k].Amount = c.Amount * int64(places); len(mode.Uses) > 0 && mode.Uses[0].Resource <= uses[k].Resource {
			uses[k].Amount += model.Amount(mode.Uses, uses[k].Resource)
		}
	}
	d.unit.Duration, d.unit.Calendar, d.unit.Parts, d.unit.Machines = mode.Duration, c.Calendar, d.unit.Parts[:0], nil
	d.in.Pack(&d.unit, uses, true)
	return &d.unit
}
