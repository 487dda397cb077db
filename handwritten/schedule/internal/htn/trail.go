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

func (t *trail) mark() int {
	t.marked = true
	return len(t.undos)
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
	old := *field
	s.onUndo(func() { *field = old })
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

// toggle adds a fact to the digest of a set of them, or takes it out again.
func toggle[T comparable](s *search, digest *uint64, fact T) {
	set(s, digest, *digest^maphash.Comparable(s.seed, fact))
}
