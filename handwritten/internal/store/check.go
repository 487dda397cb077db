package store

import (
	"context"
	"errors"

	"github.com/tenon/tenon/gen/runtime"
)

// ping fails while the store cannot be read, or a newer program has migrated it.
func (s *Store) ping(ctx context.Context) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, db.engine, reading, "", func(tx *Tx) error {
		_, err := db.schemas.readVersions(tx)
		return err
	})
}

// check finds whether the store can be reached, understood and written. It migrates nothing.
func (s *Store) check(ctx context.Context) []runtime.Finding {
	finding := runtime.Finding{Subject: "store"}
	readable := false
	err := s.connected(ctx, func(e engine) error {
		finding.Detail = e.describe() + " can be read and written"
		if err := s.transact(ctx, e, reading, "", s.schemas.inspect); err != nil {
			return err
		}
		readable = true
		return s.transact(ctx, e, writing, "doctor", tryWriting)
	})
	var explained *Error
	switch {
	case err == nil:
		finding.OK = true
	case errors.As(err, &explained):
		finding.Detail, finding.Fix = explained.Problem, explained.Fix
	default:
		finding.Detail, finding.Fix = "the store did not answer: "+err.Error(), "check --data or --db, and that no other program has it locked"
	}
	if readable && !finding.OK {
		finding.Detail += "; it can still be read and backed up"
	}
	return []runtime.Finding{finding}
}

func (known schemas) inspect(tx *Tx) error {
	if err := tx.engine.verify(tx); err != nil {
		return err
	}
	_, err := known.storedVersions(tx)
	return err
}

// tryWriting needs the same permissions and disk space as a migration, and leaves nothing behind.
func tryWriting(tx *Tx) error {
	if err := define(tx, "CREATE TABLE tenon_doctor (n INTEGER)"); err != nil {
		return err
	}
	return define(tx, "DROP TABLE tenon_doctor")
}
