package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	postgresConnections = 16
	connectTimeout      = 5 * time.Second
	// listenerPing is how long a listener trusts a silent connection.
	listenerPing = 15 * time.Second
	readOnlyCode = "25006"
)

// postgres is one schema of a PostgreSQL database. Named locks are advisory
// locks, and notices go by NOTIFY.
type postgres struct {
	config *pgx.ConnConfig
	db     *sql.DB
	pool   *pool
	logger *slog.Logger
	// queues keeps this process's waiting writers from taking up connections.
	queues namedGates
	// chooseSchema is the statement that sets the search path, if the URL has one.
	chooseSchema string
	// space keeps the locks and notices of stores in other schemas apart.
	space int64
	// origin marks this process's notices, which it has already delivered.
	origin int64
}

func openPostgres(ctx context.Context, url string, logger *slog.Logger) (engine, error) {
	config, err := parsePostgresURL(url)
	if err != nil {
		return nil, err
	}
	chooseSchema := takeSearchPath(config)
	e := &postgres{config: config, db: stdlib.OpenDB(*config, stdlib.OptionAfterConnect(unsealOnRead)), logger: logger, origin: rand.Int64()}
	e.chooseSchema = chooseSchema
	e.db.SetMaxIdleConns(0)
	e.pool = newPool(postgresConnections, e.connect)
	if err := e.findSchema(ctx); err != nil {
		return nil, errors.Join(e.explain(err), e.close())
	}
	return e, nil
}

func isPostgresURL(url string) bool {
	return strings.HasPrefix(url, "postgres://") || strings.HasPrefix(url, "postgresql://")
}

// parsePostgresURL quotes neither the URL nor the parser's error, as a malformed URL can hide a password anywhere.
func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	invalid := &Error{
		Problem: "--db is not a valid PostgreSQL URL",
		Fix: "write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with any of @ : / ? # % in the password percent-encoded," +
			" and check its options and the files that they name; for SQLite, leave it out and use --data",
	}
	if !isPostgresURL(url) {
		return nil, invalid
	}
	_, rest, _ := strings.Cut(url, "://")
	config, err := pgx.ParseConfig(url)
	// Errors name these three, and a slip such as "/db&password=" leaves the password in one.
	if err != nil || strings.Contains(config.Host+config.Database, "@") || strings.Contains(config.Host+config.Database+config.User, "=") || (config.Password == "" && hidesPassword(rest)) {
		return nil, invalid
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "tenon"
	}
	return config, nil
}

// takeSearchPath returns a statement that sets the URL's search path for one transaction.
// A pooler may drop it as a start-up parameter, which would open another store.
func takeSearchPath(config *pgx.ConnConfig) string {
	path := config.RuntimeParams["search_path"]
	delete(config.RuntimeParams, "search_path")
	if option := regexp.MustCompile(`search_path=(\S+)`).FindStringSubmatch(config.RuntimeParams["options"]); path == "" && option != nil {
		path = option[1]
	}
	if path == "" {
		return ""
	}
	return fmt.Sprintf("; SELECT set_config('search_path', convert_from(decode('%x', 'hex'), 'UTF8'), true)", path)
}

// hidesPassword reports whether a URL, less its scheme, has the look of "user:password@".
func hidesPassword(rest string) bool {
	credentials, _, found := strings.Cut(rest, "@")
	_, password, _ := strings.Cut(credentials, ":")
	return found && password != "" && !strings.Contains(password, "=")
}

func (e *postgres) connect(ctx context.Context) (connection, error) {
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &postgresConnection{conn}, nil
}

func (e *postgres) findSchema(ctx context.Context) error {
	s, release, err := e.begin(ctx, reading, "")
	if err != nil {
		return err
	}
	defer release()
	defer s.rollback()
	var schema sql.NullString
	if err := (&Tx{ctx: ctx, engine: e, session: s}).QueryRow("SELECT current_schema()").Scan(&schema); err != nil {
		return err
	}
	if !schema.Valid {
		return &Error{Problem: e.describe() + " has no schema on the search path", Fix: "create the schema that search_path names"}
	}
	e.space = hash("tenon " + schema.String)
	return nil
}

func (e *postgres) describe() string {
	return fmt.Sprintf("the PostgreSQL database %q at %s", e.config.Database, net.JoinHostPort(e.config.Host, strconv.Itoa(int(e.config.Port))))
}

func (e *postgres) place() string { return fmt.Sprint(e.describe(), e.space) }

func (e *postgres) begin(ctx context.Context, mode mode, lock string) (*session, func(), error) {
	leave := func() {}
	if mode == writing {
		var err error
		if leave, err = e.queues.enter(ctx, lock); err != nil {
			return nil, nil, err
		}
	}
	for {
		s, reused, err := e.pool.get(ctx)
		if err != nil {
			leave()
			return nil, nil, err
		}
		if err = e.start(ctx, s, reused, e.opening(mode, lock)+e.chooseSchema); err == nil {
			return s, func() { e.pool.put(s); leave() }, nil
		}
		e.pool.put(s)
		if !reused || ctx.Err() != nil || !connectionLost(err) && postgresCode(err) != readOnlyCode {
			leave()
			return nil, nil, err
		}
		// What became of this connection has probably become of the others.
		e.pool.closeIdle()
	}
}

// start gives a connection that has been idle only as long as a new one would get: after a failover, it may
// never answer. If it was merely waiting for a lock, the new one that replaces it waits on.
func (e *postgres) start(ctx context.Context, s *session, reused bool, statement string) error {
	if reused {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, e.config.ConnectTimeout)
		defer cancel()
	}
	return s.start(ctx, statement)
}

// opening is the statement that begins a transaction and takes its locks, in one round trip.
func (e *postgres) opening(mode mode, lock string) string {
	// READ COMMITTED, since a snapshot would date from before the wait for the lock.
	// A connection to a standby fails here, before any work, and so can be dropped for a new one.
	const write = "BEGIN ISOLATION LEVEL READ COMMITTED; DO $$ BEGIN IF current_setting('transaction_read_only') = 'on'" +
		" THEN RAISE read_only_sql_transaction; END IF; END $$; "
	switch mode {
	case reading:
		return "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	case exclusive:
		return fmt.Sprintf(write+"SELECT pg_advisory_xact_lock(%d)", e.space)
	default:
		// The idle limit frees the locks of a replica that froze or dropped off the network.
		return fmt.Sprintf(write+"SET LOCAL idle_in_transaction_session_timeout = '60s'; "+
			"SELECT pg_advisory_xact_lock_shared(%d), pg_advisory_xact_lock(%d)", e.space, e.space^hash(lock))
	}
}

func (e *postgres) lock(tx *Tx, name string) error {
	_, err := tx.Exec("SELECT pg_advisory_xact_lock(?)", e.space^hash(name))
	return err
}

func (e *postgres) channel() string { return fmt.Sprintf("tenon_%x", e.space) }

func (e *postgres) commit(tx *Tx) error {
	var statement strings.Builder
	for _, t := range tx.topics {
		fmt.Fprintf(&statement, "NOTIFY %s, '%d %d'; ", e.channel(), t, e.origin)
	}
	err := tx.session.finish(statement.String() + "COMMIT")
	if err != nil && connectionLost(err) {
		return &Error{
			Problem: fmt.Sprintf("the connection to %s was lost during a commit, so the write may or may not have been applied", e.describe()),
			Fix:     "repeat it with the same request id if it had one; otherwise read the state first",
		}
	}
	return err
}

func (e *postgres) listen(ctx context.Context, w *watchers) error {
	conn, err := e.subscribe(ctx)
	if err != nil {
		return err
	}
	w.running.Go(func() {
		for {
			err := e.relay(ctx, conn, w)
			if ctx.Err() != nil {
				return
			}
			e.logger.Warn("listening again for other replicas' writes", "cause", e.explain(err))
			for delay := 20 * time.Millisecond; err != nil; delay = min(2*delay, time.Second) {
				if sleep(ctx, delay) != nil {
					return
				}
				conn, err = e.subscribe(ctx)
			}
			w.wake(everyTopic)
		}
	})
	return nil
}

func (e *postgres) subscribe(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "LISTEN "+e.channel()); err != nil {
		hangUp(ctx, conn)
		return nil, err
	}
	return conn, nil
}

// relay passes on notices until the connection fails, and closes it.
func (e *postgres) relay(ctx context.Context, conn *pgx.Conn, w *watchers) error {
	defer hangUp(ctx, conn)
	for {
		wait, cancel := context.WithTimeout(ctx, listenerPing)
		notice, err := conn.WaitForNotification(wait)
		cancel()
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			wait, cancel = context.WithTimeout(ctx, connectTimeout)
			err = conn.Ping(wait)
			cancel()
		}
		if err != nil {
			return err
		}
		if notice != nil {
			var t topic
			var origin int64
			if _, err := fmt.Sscan(notice.Payload, &t, &origin); err == nil && origin != e.origin {
				w.wake(t)
			}
		}
	}
}

func hangUp(ctx context.Context, conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = conn.Close(ctx) // The socket is closed either way.
}

// definition stores TEXT as BYTEA: PostgreSQL's text holds no NUL, and sorts by locale.
func (e *postgres) definition(statement string) string {
	types := map[string]string{"TEXT": "BYTEA", "BLOB": "BYTEA", "INTEGER": "BIGINT", "REAL": "DOUBLE PRECISION", "WITHOUT ROWID": ""}
	return regexp.MustCompile(`\b(TEXT|BLOB|INTEGER|REAL|WITHOUT ROWID)\b`).
		ReplaceAllStringFunc(statement, func(word string) string { return types[word] })
}

func (e *postgres) tables(tx *Tx) ([]string, error) {
	return Column[string](tx, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename")
}

func (e *postgres) explain(err error) error {
	problem := func(what, fix string) error {
		detail := strings.Join(strings.Fields(err.Error()), " ")
		return &Error{Problem: fmt.Sprintf("%s %s (%s)", e.describe(), what, detail), Fix: fix}
	}
	var unconnected *pgconn.ConnectError
	timedOut := errors.As(err, &unconnected) && errors.Is(err, context.DeadlineExceeded)
	if plain := plain(err); plain != nil && !timedOut {
		return plain
	}
	switch code := postgresCode(err); {
	case strings.HasPrefix(code, "28"):
		return problem("refused the login", "check the user and password in --db")
	case code == "3D000":
		return problem("does not exist", "create it with createdb, or correct --db")
	case code == "42501":
		return problem("denies this user a permission", "make the user the owner of the database")
	case code == "53100":
		return problem("is on a full disk, so nothing was changed", "free some space and try again")
	case code == "53300":
		return problem("has too many connections", fmt.Sprintf("allow %d for each replica in max_connections", postgresConnections+1))
	case code == readOnlyCode:
		return problem("is read-only, so nothing was changed", "point --db at the primary server")
	case code == "XX001", code == "XX002", errors.Is(err, errBrokenSeal):
		return problem("is damaged", "run `tenon restore` on a backup, into a new database")
	case strings.HasPrefix(code, "23"):
		return refusedRow(e, err)
	case unconnected != nil, connectionLost(err):
		return problem("cannot be reached, so nothing was changed", "check that it is running and that --db is right, then try again")
	}
	return problem("failed", "")
}

func postgresCode(err error) string {
	var failure *pgconn.PgError
	if errors.As(err, &failure) {
		return failure.Code
	}
	return ""
}

func (e *postgres) close() error {
	e.pool.close()
	return e.db.Close()
}
