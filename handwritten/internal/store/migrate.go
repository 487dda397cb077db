package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Schema is the tables of one toolset.
type Schema struct {
	// Name is one lower-case word. The name of each of its tables is Name, or
	// begins with Name and an underscore: that is how a backup finds them.
	Name string
	// Migrations[i] takes the schema from version i to i+1. A released one never changes.
	Migrations []Migration
	// Seed, if set, fills a new store, once, after all its migrations.
	Seed func(tx *Tx) error
}

// Migration is one step of a [Schema]: its statements, one to a string, then Run if it is set.
type Migration struct {
	SQL []string
	Run func(tx *Tx) error
}

// ownSchema has the tables that every toolset shares.
var ownSchema = Schema{Name: "store", Migrations: []Migration{requestsTable, identityAndChecksums}}

// schemas is all that a program knows of.
type schemas []Schema

// versions maps a schema's name to the number of migrations that it has had.
type versions map[string]int

// migrate brings every schema up to date. Most starts find nothing to do, and take no lock.
func (s *Store) migrate(ctx context.Context, e engine) error {
	behind := false
	err := s.transact(ctx, e, reading, "", func(tx *Tx) error {
		stored, err := s.schemas.storedVersions(tx)
		behind = slices.ContainsFunc(s.schemas, func(schema Schema) bool { return stored[schema.Name] < len(schema.Migrations) })
		return err
	})
	if err == nil && behind {
		err = s.transact(ctx, e, exclusive, "", s.schemas.upgrade)
	}
	if err != nil {
		return err
	}
	return s.sealPages(ctx, e)
}

// upgrade runs the migrations that the store lacks, and seeds the schemas that are new to it.
func (known schemas) upgrade(tx *Tx) error {
	stored, err := known.storedVersions(tx)
	if err != nil {
		return err
	}
	for _, schema := range known {
		if err := schema.advance(tx, stored[schema.Name], len(schema.Migrations)); err != nil {
			return err
		}
		if stored[schema.Name] == 0 && schema.Seed != nil {
			if err := schema.seed(tx); err != nil {
				return fmt.Errorf("filling the new %s tables: %w", schema.Name, err)
			}
		}
	}
	return nil
}

// storedVersions is readVersions for a store that may be empty.
func (known schemas) storedVersions(tx *Tx) (versions, error) {
	tables, err := tx.engine.tables(tx)
	if err != nil || !slices.Contains(tables, "schema_versions") {
		return versions{}, err
	}
	return known.readVersions(tx)
}

// readVersions refuses a store that is newer than this program.
func (known schemas) readVersions(tx *Tx) (versions, error) {
	stored := versions{}
	err := tx.Each("SELECT name, version FROM schema_versions", nil, func(row Row) error {
		var name string
		var version int
		err := row.Scan(&name, &version)
		stored[name] = version
		return err
	})
	if err != nil {
		return nil, err
	}
	return stored, known.refuseNewer(tx.engine.describe, stored)
}

func (known schemas) refuseNewer(subject func() string, found versions) error {
	for _, schema := range known {
		if found[schema.Name] > len(schema.Migrations) {
			return &Error{
				Problem: fmt.Sprintf("%s was written by a newer Tenon: its %s tables are at version %d, and this program knows up to %d",
					subject(), schema.Name, found[schema.Name], len(schema.Migrations)),
				Fix: "upgrade Tenon, and restart it",
			}
		}
	}
	return nil
}

// refuseUnknown is for what must handle every table. Other work can leave a later release's toolset alone.
func (known schemas) refuseUnknown(subject string, found versions) error {
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if !slices.ContainsFunc(known, func(schema Schema) bool { return schema.Name == name }) {
			return &Error{Problem: fmt.Sprintf("%s has %.100q tables, which this program does not know", subject, name), Fix: "upgrade Tenon"}
		}
	}
	return nil
}

// advance takes the schema from one version to a later one.
func (schema Schema) advance(tx *Tx, from, to int) error {
	if from >= to {
		return nil
	}
	if err := define(tx, "CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL, seed_digest TEXT)"); err != nil {
		return err
	}
	for version := from; version < to; version++ {
		if err := schema.Migrations[version].apply(tx); err != nil {
			return fmt.Errorf("migrating the %s tables to version %d: %w", schema.Name, version+1, err)
		}
	}
	_, err := tx.Exec("INSERT INTO schema_versions (name, version) VALUES (?, ?)"+
		" ON CONFLICT (name) DO UPDATE SET version = excluded.version", schema.Name, to)
	return err
}

func (m Migration) apply(tx *Tx) error {
	for _, statement := range m.SQL {
		if err := define(tx, statement); err != nil {
			return err
		}
	}
	if m.Run == nil {
		return nil
	}
	return m.Run(tx)
}

func define(tx *Tx, statement string) error {
	_, err := tx.Exec(tx.engine.definition(statement))
	return err
}

// seed records what it stored, so that a restore can tell that from a user's data.
func (schema Schema) seed(tx *Tx) error {
	if err := schema.Seed(tx); err != nil {
		return err
	}
	digest, err := schema.digest(tx)
	if err != nil {
		return err
	}
	_, err = tx.Exec("UPDATE schema_versions SET seed_digest = ? WHERE name = ?", digest, schema.Name)
	return err
}
