package store

import (
	"context"
	"database/sql"
)

// sqliteConnection caches prepared statements. It runs them without the
// caller's context, which would cost a goroutine each; [Tx] checks it between statements and rows.
type sqliteConnection struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func (c *sqliteConnection) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := c.statements[query]; statement != nil {
		return statement, nil
	}
	const capacity = 256
	if len(c.statements) == capacity {
		c.forget()
	}
	statement, err := c.conn.PrepareContext(ctx, query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

func (c *sqliteConnection) exec(ctx context.Context, query string, args []any) (int64, error) {
	ctx = context.WithoutCancel(ctx)
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *sqliteConnection) execMany(ctx context.Context, query string, rows [][]any) error {
	for _, args := range rows {
		if _, err := c.exec(ctx, query, args); err != nil {
			return err
		}
	}
	return nil
}

func (c *sqliteConnection) query(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	ctx = context.WithoutCancel(ctx)
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (c *sqliteConnection) forget() {
	for _, statement := range c.statements {
		_ = statement.Close() // It only repeats the statement's last failure.
	}
	clear(c.statements)
}

func (c *sqliteConnection) close() {
	c.forget()
	_ = c.conn.Close() // Whatever was committed is already on disk.
}
