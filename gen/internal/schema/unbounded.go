package schema

import "slices"

// maxApplied bounds the schemas that apply to one value, counting each as often as it is referred to.
const maxApplied = 20_000

// CutUnbounded reports and cuts what would take for ever to check one value against.
func (r *Resolver) CutUnbounded() {
	r.cutLoops()
	r.cutExplosions()
}

func (k Keyword) appliesInPlace() bool { return keywords[k.Name].inPlace || k.Name == "x-advertise" }

// cutLoops cuts each loop of schemas that apply to the same value.
func (r *Resolver) cutLoops() {
	const visiting, done = 1, 2
	state := map[*Schema]int{}
	var visit func(s *Schema)
	visit = func(s *Schema) {
		state[s] = visiting
		s.Keywords = slices.DeleteFunc(s.Keywords, func(k Keyword) bool {
			if !k.appliesInPlace() {
				return false
			}
			for _, sub := range k.Subschemas() {
				if state[sub] == visiting {
					r.findings.Add(k.Pos, "endless-ref", "this leads back to %s without going into a property or an item, so no value could be checked", sub.Pos)
					return true
				} else if state[sub] != done {
					visit(sub)
				}
			}
			return false
		})
		state[s] = done
	}
	for _, s := range r.All {
		if state[s] != done {
			visit(s)
		}
	}
}

// cutExplosions cuts the schemas past maxApplied, and reports the innermost. There must be no loops.
func (r *Resolver) cutExplosions() {
	applied := map[*Schema]int{}
	var count func(s *Schema) int
	count = func(s *Schema) int {
		if known := applied[s]; known > 0 {
			return known
		}
		total, largest := 1, 0
		for _, keyword := range s.Keywords {
			if keyword.appliesInPlace() {
				for _, sub := range keyword.Subschemas() {
					n := count(sub)
					total, largest = min(total+n, maxApplied+1), max(largest, n)
				}
			}
		}
		if total > maxApplied {
			s.Keywords = slices.DeleteFunc(s.Keywords, Keyword.appliesInPlace)
			if largest <= maxApplied {
				r.findings.Add(s.Pos, "too-complex", "with every $ref followed, this checks one value against more than %d schemas; "+
					"list each alternative once, in one flat anyOf or oneOf", maxApplied)
			}
		}
		applied[s] = total
		return total
	}
	for _, s := range r.All {
		count(s)
	}
}
