package embedded

import "github.com/tenon/tenon/handwritten/internal/store"

// batch runs a statement for many rows, a few at a time, so that a large import is not in memory twice.
type batch struct {
	tx    *store.Tx
	query string
	rows  [][]any
	bytes int
	err   error
}

// add takes a row that holds about size bytes.
func (b *batch) add(size int, row ...any) {
	const mostRows, mostBytes = 1000, 4 << 20
	if b.rows, b.bytes = append(b.rows, row), b.bytes+size; len(b.rows) == mostRows || b.bytes > mostBytes {
		b.err = b.flush()
	}
}

// flush runs the rows that are left, and returns the first failure.
func (b *batch) flush() error {
	if b.err == nil {
		b.err = b.tx.ExecMany(b.query, b.rows)
	}
	b.rows, b.bytes = nil, 0
	return b.err
}
