package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoRows is what [Tx.QueryRow] gives when nothing matches.
var ErrNoRows = sql.ErrNoRows

// Stop, returned by the function given to [Tx.Each], ends the query early without an error.
var Stop = errors.New("stop") //nolint:staticcheck // A signal, named like fs.SkipAll.

// Tx is a transaction. It belongs to one goroutine, until the function that was given it returns.
type Tx struct {
	ctx     context.Context
	engine  engine
	session *session
	mode    mode
	topics  []topic
	// failed is the first statement's failure. Nothing runs or commits after it.
	failed   error
	querying bool
}

// Row is one row of a result. It scans as [sql.Rows.Scan] does.
type Row interface {
	Scan(dest ...any) error
}

// storedRow explains a value of the wrong type, which is how damage that the database missed shows.
type storedRow struct {
	rows   *sql.Rows
	engine engine
}

func (r *storedRow) Scan(dest ...any) error {
	err := r.rows.Scan(dest...)
	if err == nil {
		return nil
	}
	if failure := r.rows.Err(); failure != nil {
		return r.engine.explain(failure)
	}
	return &Error{
		Problem: fmt.Sprintf("%s holds a value that cannot be read, so it may be damaged (%v)", r.engine.describe(), err),
		Fix:     "run `tenon doctor`",
	}
}

// Exec runs a statement and returns the number of rows that it changed.
func (tx *Tx) Exec(query string, args ...any) (int64, error) {
	args, err := tx.prepare(args)
	if err != nil {
		return 0, err
	}
	changed, err := tx.session.exec(tx.ctx, query, args)
	return changed, tx.fail(err)
}

// ExecMany runs a statement once for each row of arguments. It is the way to
// insert, update or delete in bulk: PostgreSQL gets a thousand rows in one round trip.
func (tx *Tx) ExecMany(query string, rows [][]any) error {
	for chunk := range slices.Chunk(rows, 1000) {
		prepared := make([][]any, len(chunk))
		for i, args := range chunk {
			var err error
			if prepared[i], err = tx.prepare(args); err != nil {
				return err
			}
		}
		if err := tx.session.execMany(tx.ctx, query, prepared); err != nil {
			return tx.fail(err)
		}
	}
	return nil
}

// Each calls fn for every row of a query. fn must not use the transaction.
func (tx *Tx) Each(query string, args []any, fn func(row Row) error) error {
	return tx.query(query, args, func(rows *sql.Rows) error {
		var row Row = &storedRow{rows, tx.engine}
		for rows.Next() {
			if err := tx.ctx.Err(); err != nil {
				return err
			}
			if err := fn(row); errors.Is(err, Stop) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *Tx) query(query string, args []any, fn func(rows *sql.Rows) error) error {
	args, err := tx.prepare(args)
	if err != nil {
		return err
	}
	rows, err := tx.session.query(tx.ctx, query, args)
	if err != nil {
		return tx.fail(err)
	}
	tx.querying = true
	defer func() {
		tx.querying = false
		_ = rows.Close() // For fn's failure or panic; the usual way is checked below.
	}()
	if err := fn(rows); err != nil {
		return err
	}
	if err := rows.Err(); err != nil {
		return tx.fail(err)
	}
	return tx.fail(rows.Close())
}

// QueryRow returns the first row of a query, which runs when the row is scanned.
func (tx *Tx) QueryRow(query string, args ...any) Row {
	return firstRow{tx, query, args}
}

type firstRow struct {
	tx    *Tx
	query string
	args  []any
}

func (r firstRow) Scan(dest ...any) error {
	result := ErrNoRows
	err := r.tx.Each(r.query, r.args, func(row Row) error {
		result = row.Scan(dest...)
		return Stop
	})
	if err != nil {
		return err
	}
	return result
}

// Collect returns what scan makes of each row of a query. The slice is never nil.
func Collect[T any](tx *Tx, scan func(row Row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := tx.Each(query, args, func(row Row) error {
		value, err := scan(row)
		all = append(all, value)
		return err
	})
	return all, err
}

// Column returns the values of a query that selects one column.
func Column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return Collect(tx, func(row Row) (value T, err error) {
		err = row.Scan(&value)
		return value, err
	}, query, args...)
}

// Placeholders returns "?, ?, ?" for n = 3, to fill an IN list of 1 to 1,000 values.
func Placeholders(n int) string {
	return strings.TrimPrefix(strings.Repeat(", ?", n), ", ")
}

// Key returns a string short enough to index: s itself, or a digest of an s over 256 bytes.
// Digests are longer than that, so that none equals the key of a short string.
func Key(s string) string {
	const longest = 256
	if len(s) <= longest {
		return s
	}
	sum := sha256.Sum256([]byte(s))
	return s[:longest] + hex.EncodeToString(sum[:])
}

// prepare checks that a statement may run, and reduces its arguments to nil, int64, float64, string and []byte.
func (tx *Tx) prepare(args []any) ([]any, error) {
	if tx.querying {
		return nil, tx.fail(errors.New("a statement was run while another's rows were being read"))
	}
	if err := tx.fail(tx.ctx.Err()); err != nil {
		return nil, err
	}
	plain := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, tx.fail(fmt.Errorf("argument %d: %w", i+1, err))
		}
		switch v := value.(type) {
		case nil, int64, float64, string:
			plain[i] = value
		case []byte:
			if v != nil {
				plain[i] = value
			}
		case bool:
			plain[i] = int64(0)
			if v {
				plain[i] = int64(1)
			}
		default:
			return nil, tx.fail(fmt.Errorf("argument %d: a %T is not portable; store a number or a string", i+1, arg))
		}
	}
	return plain, nil
}

// fail records err, if it is the first, and returns the first.
func (tx *Tx) fail(err error) error {
	if err != nil && tx.failed == nil {
		tx.failed = tx.engine.explain(err)
	}
	return tx.failed
}
