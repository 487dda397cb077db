package htn

import (
	"hash/maphash"
	"slices"
)

// trail records how to undo each change, so that the search can go back. Those before the first mark never are.
type trail struct {
	undos  []func()
	marked bool
}

// mark returns a point that undo can go back to, the search's position included.
func (s *search) mark() int {
	s.marked = true
	set(s, &s.position, s.position)
	return len(s.undos) - 1
}

func (t *trail) undo(mark int) {
	for _, undo := range slices.Backward(t.undos[mark:]) {
		undo()
	}
	t.undos = t.undos[:mark]
}

func (t *trail) onUndo(undo func()) {
	if t.marked {
		t.undos = append(t.undos, undo)
	}
}

// set changes a field until the search goes back.
func set[T any](s *search, field *T, value T) {
	if old := *field; s.marked {
		s.undos = append(s.undos, func() { *field = old })
	}
	*field = value
}

// pop takes the first node of a queue, or returns nil.
func (s *search) pop(queue *[]*node) *node {
	if len(*queue) == 0 {
		return nil
	}
	first := (*queue)[0]
	set(s, queue, (*queue)[1:])
	return first
}

func (s *search) push(queue *[]*node, n *node) { set(s, queue, append(*queue, n)) }

// digest gives each thing its own random-looking bits. Those of a set are its members' together, by exclusive or.
func digest[T comparable](s *search, thing T) uint64 { return maphash.Comparable(s.seed, thing) }
