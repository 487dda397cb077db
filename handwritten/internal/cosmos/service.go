// Package cosmos keeps universes and their history in the store. Start at [For].
//
// It caches nothing: each call reads the few rows that it needs in its own
// transaction, so any number of processes can share a store, and a command
// costs the same in a big universe as in a small one.
package cosmos

import (
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// ErrBlankName is the error for a universe's name that is only white space.
var ErrBlankName = errors.New("/name: a name cannot be blank")

// Service is the universes of one store. It is safe for concurrent use.
// A command or state that it refuses gives a [*reducer.Rejection].
type Service struct {
	db *store.Store
}

// Record is a whole universe.
type Record struct {
	Info
	State shared.State
}

// For returns the service on a host's store. It does no I/O.
func For(host *runtime.Host) *Service {
	return &Service{db: store.For(host, schema())}
}

// Read runs fn on one snapshot of a universe.
func (s *Service) Read(ctx context.Context, id string, fn func(v *View) error) error {
	return s.db.Read(ctx, func(tx *store.Tx) error { return inView(tx, id, fn) })
}

// write runs fn as a universe's only writer, and only the first time that a request id is seen.
func write[T any](ctx context.Context, s *Service, id, action, requestID string, arguments any, fn func(v *View) (T, error)) (result T, err error) {
	err = s.db.Write(ctx, topic(id), func(tx *store.Tx) error {
		result, err = store.Once(tx, "universe "+action, requestID, []any{id, arguments}, func() (first T, err error) {
			err = inView(tx, id, func(v *View) error {
				first, err = fn(v)
				return err
			})
			return first, err
		})
		return err
	})
	return result, err
}

// List returns a page of the universes, newest first, and how many there are.
func (s *Service) List(ctx context.Context, offset, limit int) (page []Info, total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		if page, err = listInfo(tx, offset, limit); err != nil {
			return err
		}
		return tx.QueryRow("SELECT count(*) FROM universe").Scan(&total)
	})
	return page, total, err
}

// Info returns a universe without its entities.
func (s *Service) Info(ctx context.Context, id string) (info Info, err error) {
	err = s.Read(ctx, id, func(v *View) error {
		info = v.Info
		return nil
	})
	return info, err
}

// Get returns a whole universe.
func (s *Service) Get(ctx context.Context, id string) (record Record, err error) {
	err = s.Read(ctx, id, func(v *View) error {
		record = Record{v.Info, v.Draft.State()}
		return nil
	})
	return record, err
}

// Create stores a new universe at version 0, under an id that is never used again.
func (s *Service) Create(ctx context.Context, name string, state shared.PartialState, requestID string) (info Info, err error) {
	name = strings.TrimSpace(name)
	if err := validate(&name, &state); err != nil {
		return Info{}, err
	}
	id := uuid.NewString()
	err = s.db.Write(ctx, topic(id), func(tx *store.Tx) error {
		info, err = store.Once(tx, "universe create", requestID, []any{name, &state}, func() (Info, error) {
			return create(tx, id, name, &state)
		})
		return err
	})
	return info, err
}

func validate(name *string, state *shared.PartialState) error {
	if name != nil && strings.TrimSpace(*name) == "" {
		return ErrBlankName
	}
	if state != nil {
		if rejection := reducer.Check(state); rejection != nil {
			return rejection.At("/state")
		}
	}
	return nil
}

func create(tx *store.Tx, id, name string, state *shared.PartialState) (Info, error) {
	v := &View{Info: Info{ID: id, Name: name}, Draft: graph.NewDraft(graph.Empty{}, codec.Or(state.Time, 0), 0), rows: rows{tx, id}}
	v.Info.CreatedAt = v.now()
	v.Info.UpdatedAt = v.Info.CreatedAt
	v.Draft.Replace(state)
	if err := v.Draft.Err(); err != nil {
		return Info{}, err
	}
	if err := v.log(0, []version{{action: Created, clock: v.Draft.Time, snapshot: true}}); err != nil {
		return Info{}, err
	}
	err := v.store()
	return v.Info, err
}

// Save renames a universe, replaces its state, or both; nil leaves either alone.
// A state without a time keeps the stored one. Only a state that differs makes a version.
func (s *Service) Save(ctx context.Context, id string, name *string, state *shared.PartialState) (Record, error) {
	if err := validate(name, state); err != nil {
		return Record{}, err
	}
	return write(ctx, s, id, "save", "", nil, func(v *View) (Record, error) {
		v.Info.Name = strings.TrimSpace(codec.Or(name, v.Info.Name))
		var versions []version
		if state != nil {
			v.Draft.Replace(state)
			v.Draft.Time = codec.Or(state.Time, v.Info.Time)
			entry, err := v.wholesale(Saved)
			if err != nil {
				return Record{}, err
			}
			if len(entry.changes) > 0 || v.Draft.Time != v.Info.Time {
				versions = append(versions, entry)
			}
		}
		err := v.commit(versions...)
		return Record{v.Info, v.Draft.State()}, err
	})
}

// Delete removes a universe and its history, and returns what it was.
func (s *Service) Delete(ctx context.Context, id string, expectedVersion *int64) (Info, error) {
	return write(ctx, s, id, "delete", "", nil, func(v *View) (Info, error) {
		if err := v.expect(expectedVersion); err != nil {
			return Info{}, err
		}
		for _, rows := range []string{
			"universe WHERE id", "universe_entities WHERE universe", "universe_history WHERE universe", "universe_changes WHERE universe",
		} {
			if _, err := v.rows.tx.Exec("DELETE FROM "+rows+" = ?", id); err != nil {
				return Info{}, err
			}
		}
		v.rows.tx.Notify(topic(id))
		return v.Info, nil
	})
}

// Watch calls changed after a universe gains a version or is deleted, in any
// process, until ctx ends. Several changes may share one call.
func (s *Service) Watch(ctx context.Context, id string, changed func()) error {
	return s.db.Watch(ctx, topic(id), changed)
}
