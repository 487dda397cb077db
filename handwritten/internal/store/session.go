package store

import (
	"context"
	"database/sql"
	"sync"
)

// session is one connection, used by one transaction at a time.
type session struct {
	connection
	// inTransaction is set from BEGIN until a COMMIT or ROLLBACK succeeds.
	inTransaction bool
	// descriptions counts the calls of [describeTable].
	descriptions int
	// confirm, if set, says afterwards whether what was read without a lock can be trusted.
	confirm func() error
}

// connection runs portable SQL on one database connection.
type connection interface {
	exec(ctx context.Context, query string, args []any) (int64, error)
	execMany(ctx context.Context, query string, rows [][]any) error
	query(ctx context.Context, query string, args []any) (*sql.Rows, error)
	close()
}

// start runs a statement that begins a transaction.
func (s *session) start(ctx context.Context, statement string) error {
	_, err := s.exec(ctx, statement, nil)
	s.inTransaction = true // Even after a failure, as part of the statement may have run.
	return err
}

// finish runs a statement that ends the transaction. It cannot be cancelled,
// which would leave the outcome unknown.
func (s *session) finish(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := s.exec(ctx, statement, nil)
	s.inTransaction = err != nil
	return err
}

func (s *session) rollback() {
	if s.inTransaction {
		_ = s.finish("ROLLBACK") // If this fails, the pool closes the connection, which has the same effect.
	}
}

// pool lends a bounded number of sessions. Unlike database/sql's, it keeps
// prepared statements with their connection and starts no goroutine for a transaction.
type pool struct {
	slots   gate
	connect func(ctx context.Context) (connection, error)

	mu     sync.Mutex
	idle   []*session
	closed bool
}

func newPool(size int, connect func(ctx context.Context) (connection, error)) *pool {
	return &pool{slots: newGate(size), connect: connect}
}

// get also reports whether the session was used before, and so may have gone stale.
func (p *pool) get(ctx context.Context) (s *session, reused bool, err error) {
	if err := p.slots.enter(ctx); err != nil {
		return nil, false, err
	}
	p.mu.Lock()
	closed := p.closed
	if last := len(p.idle) - 1; last >= 0 {
		s, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if s != nil {
		return s, true, nil
	}
	if closed {
		p.slots.leave()
		return nil, false, errClosed
	}
	conn, err := p.connect(ctx)
	if err != nil {
		p.slots.leave()
		return nil, false, err
	}
	return &session{connection: conn}, false, nil
}

// put takes a session back, and closes it if its transaction could not be ended.
func (p *pool) put(s *session) {
	defer p.slots.leave()
	p.mu.Lock()
	keep := !p.closed && !s.inTransaction
	if keep {
		p.idle = append(p.idle, s)
	}
	p.mu.Unlock()
	if !keep {
		s.close()
	}
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.closeIdle()
}

func (p *pool) closeIdle() {
	p.mu.Lock()
	idle := p.idle
	p.idle = nil
	p.mu.Unlock()
	for _, s := range idle {
		s.close()
	}
}
