package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// identityAndChecksums gives the store an id, which a restore carries along. Its version also
// stops the releases that know no checksums from writing.
var identityAndChecksums = Migration{
	SQL: []string{`CREATE TABLE store_identity (id TEXT NOT NULL)`},
	Run: func(tx *Tx) error {
		if e, ok := tx.engine.(*postgres); ok {
			if err := e.sealStored(tx); err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT INTO store_identity (id) VALUES (?)", rand.Text())
		return err
	},
}

// identity returns the store's id, if it has been migrated, and a digest of its place.
func (s *Store) identity(ctx context.Context) (names []string, err error) {
	err = s.connected(ctx, func(e engine) error {
		return s.transact(ctx, e, reading, "", func(tx *Tx) error {
			tables, err := e.tables(tx)
			if slices.Contains(tables, "store_identity") {
				names, err = Column[string](tx, "SELECT id FROM store_identity")
			}
			place := sha256.Sum256([]byte(e.place()))
			names = append(names, hex.EncodeToString(place[:16]))
			return err
		})
	})
	return names, err
}
