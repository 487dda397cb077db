package exact

import "slices"

// sum is a linear constraint: its terms add up to at most limit.
type sum struct {
	terms []term
	limit int64
}

// term has a positive weight.
type term struct {
	v      variable
	weight int64
}

type sums struct{ linear []sum }

func (e *engine) propagateSum(index int32) (ok bool) {
	s := &e.linear[index]
	slack := s.limit
	for _, t := range s.terms {
		slack -= t.weight * e.low[t.v]
	}
	e.meter.Add(10 + 3*len(s.terms))
	if slack < 0 {
		first := s.terms[0].v
		return e.set(atMost(first, e.low[first]-1), reason{cause: bySum, index: index})
	}
	for k, t := range s.terms {
		if t.weight*(e.high(t.v)-e.low[t.v]) > slack {
			e.set(atMost(t.v, e.low[t.v]+slack/t.weight), reason{cause: bySum, index: index, part: int32(k)})
		}
	}
	return true
}

// explainSum gives the other terms' bounds, leaving out those that it can spare.
func (e *engine) explainSum(out []atom, a atom, why reason, position int32) []atom {
	s := &e.linear[why.index]
	first, spare := len(out), s.terms[why.part].weight*(1-a.min)-s.limit-1
	for _, t := range s.terms {
		out = append(out, atLeast(t.v, e.lowBefore(t.v, position)))
	}
	for k, t := range s.terms {
		if k != int(why.part) {
			spare += t.weight * out[first+k].min
		}
	}
	for k, t := range slices.Backward(s.terms) {
		bound := &out[first+k]
		if gain := t.weight * (bound.min - e.root[t.v]); k == int(why.part) {
			*bound = always
		} else if gain <= spare {
			spare, *bound = spare-gain, always
		}
	}
	e.meter.Add(8 * len(s.terms))
	return append(out[:first], slices.DeleteFunc(out[first:], func(a atom) bool { return a == always })...)
}
