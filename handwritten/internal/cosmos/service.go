// Package cosmos keeps universes and their history in the store. Start at [For].
//
// It keeps nothing in memory: each call reads the few rows that it needs in its own
// transaction, so any number of processes can share a store, and a command
// costs the same in a big universe as in a small one.
package cosmos

import (
	"context"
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
var ErrBlankName = runtime.CodeInvalidArguments.Errorf("/name: a name cannot be blank")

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
	return s.db.Read(ctx, func(tx *store.Tx) error { return inView(tx, id, false, fn) })
}

// request is a write to a universe.
type request struct {
	id string
	// evenDeleted lets it find a universe that is deleted.
	evenDeleted bool
	// With a requestID, the write is done only once for one caller, action and arguments.
	requestID, action string
	arguments         any
}

// write runs fn as a universe's only writer.
func write[T any](ctx context.Context, s *Service, r request, fn func(v *View) (T, error)) (result T, err error) {
	err = s.db.Write(ctx, topic(r.id), func(tx *store.Tx) error {
		result, err = store.Once(tx, "universe "+r.action, r.requestID, []any{r.id, r.arguments}, func() (first T, err error) {
			err = inView(tx, r.id, r.evenDeleted, func(v *View) error {
				v.author = runtime.PrincipalOf(ctx).Subject
				first, err = fn(v)
				return err
			})
			return first, err
		})
		return err
	})
	return result, err
}

// create is write for a universe that is not stored yet. fn calls [View.begin].
func create[T any](ctx context.Context, s *Service, r request, name string, fn func(v *View) (T, error)) (result T, err error) {
	err = s.db.Write(ctx, topic(r.id), func(tx *store.Tx) error {
		result, err = store.Once(tx, "universe "+r.action, r.requestID, r.arguments, func() (T, error) {
			v := emptyView(tx, r.id, name)
			v.author = runtime.PrincipalOf(ctx).Subject
			return fn(v)
		})
		return err
	})
	return result, err
}

func emptyView(tx *store.Tx, id, name string) *View {
	return &View{Info: Info{ID: id, Name: strings.TrimSpace(name)}, Draft: graph.NewDraft(graph.Empty{}, 0, 0), rows: newRows(tx, id)}
}

// List returns a page of the universes, or of the deleted ones, newest first, and how many there are.
func (s *Service) List(ctx context.Context, deleted bool, offset, limit int) (page []Info, total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		if page, err = listInfo(tx, deleted, offset, limit); err != nil {
			return err
		}
		return tx.QueryRow("SELECT count(*) FROM universe" + whereDeleted(deleted)).Scan(&total)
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
func (s *Service) Create(ctx context.Context, name string, state shared.PartialState, requestID string) (Info, error) {
	name = strings.TrimSpace(name)
	if err := validate(&name, &state); err != nil {
		return Info{}, err
	}
	r := request{id: uuid.NewString(), action: "create", requestID: requestID, arguments: []any{name, &state}}
	return create(ctx, s, r, name, func(v *View) (Info, error) { return v.fill(&state) })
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

// fill stores a new universe with a state.
func (v *View) fill(state *shared.PartialState) (Info, error) {
	v.Draft.Time = codec.Or(state.Time, 0)
	v.Draft.Add(state)
	err := v.begin(version{action: Created, clock: v.Draft.Time, snapshot: true})
	return v.Info, err
}

// Save renames a universe, replaces its state, or both; nil leaves either alone.
// A state without a time keeps the stored one. Only a state that differs makes a version.
// Without an expected version, a save that undoes newer edits is made, with a warning.
func (s *Service) Save(ctx context.Context, id string, name *string, state *shared.PartialState, expectedVersion *int64) (record Record, warning string, err error) {
	if err := validate(name, state); err != nil {
		return Record{}, "", err
	}
	record, err = write(ctx, s, request{id: id}, func(v *View) (Record, error) {
		if err := v.expect(expectedVersion); err != nil {
			return Record{}, err
		}
		v.Info.Name = strings.TrimSpace(codec.Or(name, v.Info.Name))
		var versions []version
		if state != nil {
			v.Draft.Replace(state)
			v.Draft.Time = codec.Or(state.Time, v.Info.Time)
			entry, err := v.wholesale(Saved)
			if err == nil && expectedVersion == nil && len(entry.changes) > 0 {
				warning, err = v.overwritten(entry.changes)
			}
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
	return record, warning, err
}

// Watch calls changed after a universe gains a version, is deleted or is restored, in any
// process, until ctx ends. Several changes may share one call.
func (s *Service) Watch(ctx context.Context, id string, changed func()) error {
	return s.db.Watch(ctx, topic(id), changed)
}
