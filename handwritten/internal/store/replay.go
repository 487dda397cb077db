package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/tenon/tenon/gen/runtime/replay"
)

// A request is remembered for a week, unless this many later ones push it out first.
const (
	requestLifetime = 7 * 24 * time.Hour
	maxRequests     = 100_000
)

var requestsTable = Migration{SQL: []string{
	`CREATE TABLE store_requests (
		id        BLOB PRIMARY KEY,
		arguments BLOB NOT NULL,
		result    BLOB NOT NULL,
		made_at   INTEGER NOT NULL)`,
	`CREATE INDEX store_requests_by_age ON store_requests (made_at)`,
}}

// Once is [replay.Once] for a write to the store, whose result is kept in the same transaction.
func Once[T any](tx *Tx, tool, requestID string, arguments any, write func() (T, error)) (T, error) {
	return replay.Once(tx.ctx, requestLog{tx, tool}, requestID, arguments, write)
}

// requestLog is one tool's part of store_requests.
type requestLog struct {
	tx   *Tx
	tool string
}

func (l requestLog) id(key string) []byte {
	id := sha256.Sum256([]byte(l.tool + "\x00" + key))
	return id[:]
}

func (l requestLog) Find(key string) (*replay.Record, error) {
	// The repeat may hold another write lock than the first, as when each invents an id.
	if err := l.tx.engine.lock(l.tx, "request "+string(l.id(key))); err != nil {
		return nil, err
	}
	var digest, result []byte
	err := l.tx.QueryRow("SELECT arguments, result FROM store_requests WHERE id = ?", l.id(key)).Scan(&digest, &result)
	if errors.Is(err, ErrNoRows) {
		return nil, nil
	}
	return &replay.Record{Key: key, Digest: hex.EncodeToString(digest), Result: result}, err
}

func (l requestLog) Keep(record replay.Record) error {
	digest, err := hex.DecodeString(record.Digest)
	if err != nil {
		return err
	}
	id, now := l.id(record.Key), time.Now()
	_, err = l.tx.Exec("INSERT INTO store_requests (id, arguments, result, made_at) VALUES (?, ?, ?, ?)", id, digest, []byte(record.Result), now.UnixMicro())
	// The id is a digest, so one request in 256 pays for the sweep.
	if err != nil || id[0] != 0 {
		return err
	}
	return forgetRequests(l.tx, now)
}

func forgetRequests(tx *Tx, now time.Time) error {
	if err := tx.engine.lock(tx, "request sweep"); err != nil {
		return err
	}
	var oldestKept int64
	err := tx.QueryRow("SELECT made_at FROM store_requests ORDER BY made_at DESC LIMIT 1 OFFSET ?", maxRequests-1).Scan(&oldestKept)
	if err != nil && !errors.Is(err, ErrNoRows) {
		return err
	}
	_, err = tx.Exec("DELETE FROM store_requests WHERE made_at < ?", max(oldestKept, now.Add(-requestLifetime).UnixMicro()))
	return err
}
