package evolve

import "math/bits"

// sorter is a stable radix sort of activities by key.
type sorter struct {
	keys      []Time // by activity
	spare     []int32
	counts    []int32
	digitBits int
}

func newSorter(n int) sorter {
	digitBits := min(bits.Len(uint(n))+2, 12)
	return sorter{keys: make([]Time, n), spare: make([]int32, n), counts: make([]int32, 1<<digitBits+1), digitBits: digitBits}
}

// sort returns the work done. Keys that differ only in their last bits, where
// there are very many, count as equal.
func (s *sorter) sort(list []int32) (work int) {
	const maxDigits = 3
	keys := s.keys
	lo, hi := keys[0], keys[0]
	for _, key := range keys {
		lo, hi = min(lo, key), max(hi, key)
	}
	width, mask := bits.Len64(uint64(hi-lo)), Time(1)<<s.digitBits-1
	for shift := max(0, width-maxDigits*s.digitBits); shift < width; shift += s.digitBits {
		by := uint(shift) & 63
		counts := s.counts[:min((hi-lo)>>by, mask)+2]
		clear(counts)
		for _, key := range keys {
			counts[(key-lo)>>by&mask+1]++
		}
		var sum int32
		for digit, count := range counts {
			sum += count
			counts[digit] = sum
		}
		spare := s.spare[:copy(s.spare, list)]
		for _, i := range spare {
			next := &counts[(keys[i]-lo)>>by&mask]
			list[*next] = i
			*next++
		}
		work += 4*len(list) + len(counts)/2
	}
	return work
}
