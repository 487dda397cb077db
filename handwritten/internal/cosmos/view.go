package cosmos

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// ErrNotFound is wrapped in the error for a universe that does not exist.
var ErrNotFound = runtime.ErrNotFound

// Info is a universe without its entities.
type Info struct {
	ID, Name             string
	Version, Bodies      int64
	Time                 float64
	CreatedAt, UpdatedAt time.Time
	// DeletedAt is zero unless the universe is deleted.
	DeletedAt time.Time
	DeletedBy string

	lastRank int64
}

const selectInfo = "SELECT id, name, version, bodies, clock, last_rank, created_at, updated_at, deleted_at, deleted_by FROM universe"

func scanInfo(row store.Row) (Info, error) {
	var info Info
	var created, updated, deleted int64
	err := row.Scan(&info.ID, &info.Name, &info.Version, &info.Bodies, &info.Time, &info.lastRank, &created, &updated, &deleted, &info.DeletedBy)
	info.CreatedAt, info.UpdatedAt = time.UnixMicro(created).UTC(), time.UnixMicro(updated).UTC()
	if deleted != 0 {
		info.DeletedAt = time.UnixMicro(deleted).UTC()
	}
	return info, err
}

func whereDeleted(deleted bool) string {
	if deleted {
		return " WHERE deleted_at <> 0"
	}
	return " WHERE deleted_at = 0"
}

func listInfo(tx *store.Tx, deleted bool, offset, limit int) ([]Info, error) {
	return store.Collect(tx, scanInfo, selectInfo+whereDeleted(deleted)+" ORDER BY deleted_at DESC, created_at DESC, id LIMIT ? OFFSET ?", limit, offset)
}

// View is one universe within a transaction.
type View struct {
	Info  Info
	Draft *graph.Draft

	rows rows
	// author is who the versions that it makes are by.
	author string
}

func newView(tx *store.Tx, info Info) *View {
	source := newRows(tx, info.ID)
	return &View{Info: info, Draft: graph.NewDraft(source, info.Time, info.lastRank), rows: source}
}

// inView runs fn on a universe. A failure to read it overrules whatever fn made of the gap.
func inView(tx *store.Tx, id string, evenDeleted bool, fn func(v *View) error) error {
	info, err := scanInfo(tx.QueryRow(selectInfo+" WHERE id = ?", id))
	if errors.Is(err, store.ErrNoRows) {
		return notFound(tx, id)
	} else if err != nil {
		return err
	} else if !info.DeletedAt.IsZero() && !evenDeleted {
		return fmt.Errorf("/universeId: universe %s %w, as it was deleted; revert_universe with no version restores it", words.Quote(id), ErrNotFound)
	}
	v := newView(tx, info)
	err = fn(v)
	if v.Draft.Err() != nil {
		return v.Draft.Err()
	}
	return err
}

func notFound(tx *store.Tx, id string) error {
	const searched, shown = 1000, 5
	known, err := listInfo(tx, false, 0, searched)
	if err != nil {
		return err
	}
	hint := func(format string, args ...any) error {
		return fmt.Errorf("/universeId: universe %s %w; %s", words.Quote(id), ErrNotFound, fmt.Sprintf(format, args...))
	}
	ids := make([]string, len(known))
	var named, newest []string
	for i, info := range known {
		if strings.EqualFold(info.Name, id) {
			named = append(named, info.ID)
		}
		if ids[i] = info.ID; i < shown {
			newest = append(newest, fmt.Sprintf("%q (named %s)", info.ID, words.Quote(info.Name)))
		}
	}
	switch nearest := codec.Nearest(id, ids); {
	case len(named) > 0:
		return hint("%s", graph.Namesakes("universe", named))
	case nearest != "":
		return hint("did you mean %q?", nearest)
	case len(ids) == 0:
		return hint("the store has none, so make one with create_universe or generate_universe")
	case len(ids) > shown:
		return hint("the newest are %s, and list_universes gives the rest", strings.Join(newest, ", "))
	}
	return hint("the store has %s", strings.Join(newest, ", "))
}

// StaleError refuses a write that was meant for another version.
type StaleError struct{ Version, Expected int64 }

func (e *StaleError) Error() string {
	return fmt.Sprintf("/expectedVersion: the universe is at version %d, not %d, so nothing was changed; "+
		"see what happened with get_universe_history, then send the call again", e.Version, e.Expected)
}

// Unwrap gives the error its code.
func (e *StaleError) Unwrap() error { return runtime.Code("stale_version") }

func (v *View) expect(version *int64) error {
	if version != nil && *version != v.Info.Version {
		return &StaleError{v.Info.Version, *version}
	}
	return nil
}

// Count returns how many entities of a kind are stored.
func (v *View) Count(kind graph.Kind) (int64, error) {
	if kind == graph.Body {
		return v.Info.Bodies, nil
	}
	var count int64
	err := v.rows.tx.QueryRow("SELECT count(*) FROM universe_entities WHERE universe = ? AND kind = ?", v.Info.ID, string(kind)).Scan(&count)
	return count, err
}

// Page returns some of the stored entities of a kind, in order of id.
func (v *View) Page(kind graph.Kind, offset, limit int) ([]*graph.Node, error) {
	return v.rows.query(kind, ofKind+" ORDER BY id LIMIT ? OFFSET ?", v.Info.ID, string(kind), limit, offset)
}
