package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConnection translates portable SQL. pgx caches the prepared statements.
type postgresConnection struct{ conn *sql.Conn }

func (c *postgresConnection) exec(ctx context.Context, query string, args []any) (int64, error) {
	result, err := c.conn.ExecContext(ctx, numberPlaceholders(query), sealAll(args)...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *postgresConnection) execMany(ctx context.Context, query string, rows [][]any) error {
	query = numberPlaceholders(query)
	var batch pgx.Batch
	for _, args := range rows {
		batch.Queue(query, sealAll(args)...)
	}
	return c.conn.Raw(func(raw any) error {
		conn, ok := raw.(*stdlib.Conn)
		if !ok {
			return fmt.Errorf("a %T is not a pgx connection", raw)
		}
		return conn.Conn().SendBatch(ctx, &batch).Close()
	})
}

func (c *postgresConnection) query(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	return c.conn.QueryContext(ctx, numberPlaceholders(query), sealAll(args)...)
}

func (c *postgresConnection) close() {
	_ = c.conn.Close() // It fails only if the connection is gone already.
}

func sealAll(args []any) []any {
	for i, arg := range args {
		switch value := arg.(type) {
		case string:
			args[i] = sealValue(value)
		case []byte:
			args[i] = sealValue(value)
		}
	}
	return args
}

// numberPlaceholders turns ? and ?N into $N, outside string literals. As in
// SQLite, a bare ? is one more than the highest number so far.
func numberPlaceholders(query string) string {
	if !strings.Contains(query, "?") {
		return query
	}
	out := make([]byte, 0, len(query)+16)
	highest, quoted := 0, false
	for i := 0; i < len(query); i++ {
		quoted = quoted != (query[i] == '\'')
		if quoted || query[i] != '?' {
			out = append(out, query[i])
			continue
		}
		number := 0
		for ; i+1 < len(query) && '0' <= query[i+1] && query[i+1] <= '9'; i++ {
			number = 10*number + int(query[i+1]-'0')
		}
		if number == 0 {
			number = highest + 1
		}
		highest = max(highest, number)
		out = strconv.AppendInt(append(out, '$'), int64(number), 10)
	}
	return string(out)
}

// connectionLost tells a failure of the connection from a statement that the server refused.
func connectionLost(err error) bool {
	var refusal *pgconn.PgError
	if errors.As(err, &refusal) {
		return refusal.SeverityUnlocalized == "FATAL" || refusal.SeverityUnlocalized == "PANIC"
	}
	var network net.Error
	return errors.As(err, &network) || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
}
