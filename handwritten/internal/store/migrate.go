package store

import (
	"context"
	"fmt"
	"slices"
)

// Schema is the tables of one toolset.
type Schema struct {
	// Name is a lower-case word. The name of each of its tables is Name, or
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

const versionTable = "schema_versions"

// migrate brings every schema up to date. Most starts find nothing to do, and take no lock.
func (s *Store) migrate(ctx context.Context, e engine) error {
	current := false
	err := s.transact(ctx, e, reading, "", func(tx *Tx) error {
		versions, err := s.versions(tx)
		current = !slices.ContainsFunc(s.schemas, func(schema Schema) bool {
			return versions[schema.Name] < len(schema.Migrations)
		})
		return err
	})
	if err != nil || current {
		return err
	}
	return s.transact(ctx, e, exclusive, "", s.upgrade)
}

// upgrade runs the migrations that the store lacks, and seeds the schemas that are new to it.
func (s *Store) upgrade(tx *Tx) error {
	versions, err := s.versions(tx)
	if err != nil {
		return err
	}
	for _, schema := range s.schemas {
		from := versions[schema.Name]
		if err := schema.advance(tx, from, len(schema.Migrations)); err != nil {
			return err
		}
		if from == 0 && schema.Seed != nil {
			if err := schema.Seed(tx); err != nil {
				return fmt.Errorf("filling the new %s tables: %w", schema.Name, err)
			}
		}
	}
	return nil
}

// versions reads each stored schema's version, and refuses one that is newer than this program's.
func (s *Store) versions(tx *Tx) (map[string]int, error) {
	versions := map[string]int{}
	tables, err := tx.engine.tables(tx)
	if err != nil || !slices.Contains(tables, versionTable) {
		return versions, err
	}
	err = tx.Each("SELECT name, version FROM "+versionTable, nil, func(row Row) error {
		var name string
		var version int
		err := row.Scan(&name, &version)
		versions[name] = version
		return err
	})
	if err != nil {
		return nil, err
	}
	return versions, s.refuseNewer(tx.engine.describe(), versions)
}

func (s *Store) refuseNewer(subject string, versions map[string]int) error {
	for _, schema := range s.schemas {
		if found, known := versions[schema.Name], len(schema.Migrations); found > known {
			return &Error{
				Problem: fmt.Sprintf("%s was written by a newer Tenon: its %s tables are at version %d, and this program knows up to %d",
					subject, schema.Name, found, known),
				Fix: "upgrade Tenon",
			}
		}
	}
	return nil
}

// advance takes the schema from one version to a later one.
func (schema Schema) advance(tx *Tx, from, to int) error {
	if from >= to {
		return nil
	}
	if err := define(tx, "CREATE TABLE IF NOT EXISTS "+versionTable+
		" (name TEXT PRIMARY KEY, version INTEGER NOT NULL, seed_digest TEXT)"); err != nil {
		return err
	}
	for version := from; version < to; version++ {
		if err := schema.Migrations[version].apply(tx); err != nil {
			return fmt.Errorf("migrating the %s tables to version %d: %w", schema.Name, version+1, err)
		}
	}
	_, err := tx.Exec("INSERT INTO "+versionTable+" (name, version) VALUES (?, ?)"+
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
