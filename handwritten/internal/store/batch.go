package store

// Batch runs a statement for many rows, a few at a time, so that a large write is not in memory twice.
type Batch struct {
	tx    *Tx
	query string
	rows  [][]any
	bytes int
	err   error
}

// Batch starts a batch, which must end with [Batch.Flush].
func (tx *Tx) Batch(query string) *Batch { return &Batch{tx: tx, query: query} }

// Add takes one row of arguments. It may run the rows so far.
func (b *Batch) Add(row ...any) {
	const mostRows, mostBytes = 1000, 4 << 20
	for _, value := range row {
		if data, ok := value.([]byte); ok {
			b.bytes += len(data)
		}
	}
	if b.rows = append(b.rows, row); len(b.rows) == mostRows || b.bytes > mostBytes {
		b.err = b.Flush()
	}
}

// Flush runs the rows that are left, and returns the first failure.
func (b *Batch) Flush() error {
	if b.err == nil {
		b.err = b.tx.ExecMany(b.query, b.rows)
	}
	b.rows, b.bytes = nil, 0
	return b.err
}
