package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// A request is remembered for a week, unless this many later ones push it out first.
const (
	requestLifetime = 7 * 24 * time.Hour
	maxRequests     = 100_000
)

// ErrRequestReused is wrapped in the error for a request id that comes back with other arguments.
var ErrRequestReused = errors.New("was already used with other arguments")

var ownSchema = Schema{
	Name: "store",
	Migrations: []Migration{{SQL: []string{
		`CREATE TABLE store_requests (
			id        BLOB PRIMARY KEY,
			arguments BLOB NOT NULL,
			result    BLOB NOT NULL,
			made_at   INTEGER NOT NULL)`,
		`CREATE INDEX store_requests_by_age ON store_requests (made_at)`,
	}}},
}

// Once makes a write safe to repeat. The first time a tool sees requestID, Once
// calls write and stores its result with the transaction; after that it returns
// the stored result. An empty requestID just calls write. A failure is not stored.
//
// The arguments and the result go through encoding/json. Keep the result small.
func Once[T any](tx *Tx, tool, requestID string, arguments any, write func() (T, error)) (T, error) {
	if requestID == "" {
		return write()
	}
	var result T
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return result, fmt.Errorf("encoding the arguments of request %q: %w", requestID, err)
	}
	id, fingerprint := sha256.Sum256([]byte(tool+"\x00"+requestID)), sha256.Sum256(encoded)
	// The repeat may hold another write lock than the first, as when each invents an id.
	if err := tx.engine.lock(tx, "request "+string(id[:])); err != nil {
		return result, err
	}

	var firstFingerprint, firstResult []byte
	err = tx.QueryRow("SELECT arguments, result FROM store_requests WHERE id = ?", id[:]).Scan(&firstFingerprint, &firstResult)
	switch {
	case errors.Is(err, ErrNoRows):
		if result, err = write(); err != nil {
			return result, err
		}
		return result, remember(tx, id[:], fingerprint[:], result)
	case err != nil:
		return result, err
	case !bytes.Equal(firstFingerprint, fingerprint[:]):
		return result, fmt.Errorf("request id %.100q %w, so nothing was done; give each new request an id of its own", requestID, ErrRequestReused)
	}
	if err := json.Unmarshal(firstResult, &result); err != nil {
		return result, fmt.Errorf("request %q was already done, but its result cannot be read back: %w", requestID, err)
	}
	return result, nil
}

func remember(tx *Tx, id, fingerprint []byte, result any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // Raw JSON within a result must come back byte for byte.
	if err := encoder.Encode(result); err != nil {
		return fmt.Errorf("encoding a result to store: %w", err)
	}
	now := time.Now()
	_, err := tx.Exec("INSERT INTO store_requests (id, arguments, result, made_at) VALUES (?, ?, ?, ?)",
		id, fingerprint, encoded.Bytes(), now.UnixMicro())
	// The id is a digest, so one request in 256 pays for the sweep.
	if err != nil || id[0] != 0 {
		return err
	}
	return forgetRequests(tx, now)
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
