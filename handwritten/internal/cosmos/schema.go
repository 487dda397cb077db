package cosmos

import "github.com/tenon/tenon/handwritten/internal/store"

// schema keeps each universe as its present entities, and its past as what each
// version replaced. Times are Unix microseconds.
func schema() store.Schema {
	return store.Schema{Name: "universe", Seed: seed, Migrations: []store.Migration{{SQL: []string{
		`CREATE TABLE universe (
			id         TEXT PRIMARY KEY,
			name       TEXT NOT NULL,
			version    INTEGER NOT NULL,
			clock      REAL NOT NULL,
			last_rank  INTEGER NOT NULL,
			created_at INTEGER NOT NULL,
			updated_at INTEGER NOT NULL,
			bodies     INTEGER NOT NULL)`,

		// One row is a graph.Node. The place joins universe, kind and parent, so that
		// a query can use only one index, however little its planner knows of the table.
		`CREATE TABLE universe_entities (
			universe TEXT NOT NULL,
			kind     TEXT NOT NULL,
			id       TEXT NOT NULL,
			place    TEXT NOT NULL,
			parent   TEXT NOT NULL,
			ordinal  INTEGER NOT NULL,
			doc      BLOB,
			entry    BLOB,
			PRIMARY KEY (universe, kind, id))`,
		`CREATE INDEX universe_entities_by_place ON universe_entities (place, ordinal)`,

		// The clock is the simulated time after the version. The editor follows a version by a
		// snapshot if that is set, or else by the list in editor, or else by the command itself.
		`CREATE TABLE universe_history (
			universe     TEXT NOT NULL,
			version      INTEGER NOT NULL,
			made_at      INTEGER NOT NULL,
			action       TEXT NOT NULL,
			command_type TEXT NOT NULL,
			clock        REAL NOT NULL,
			change_count INTEGER NOT NULL,
			reverted_to  INTEGER,
			snapshot     INTEGER NOT NULL,
			events       BLOB,
			editor       BLOB,
			command      BLOB,
			PRIMARY KEY (universe, version))`,

		// The last four columns are the node before an update or a removal. The first
		// change_count rows of a version are entities, and the rest are memberships.
		`CREATE TABLE universe_changes (
			universe TEXT NOT NULL,
			version  INTEGER NOT NULL,
			seq      INTEGER NOT NULL,
			outcome  TEXT NOT NULL,
			kind     TEXT NOT NULL,
			id       TEXT NOT NULL,
			parent   TEXT NOT NULL,
			ordinal  INTEGER NOT NULL,
			doc      BLOB,
			entry    BLOB,
			PRIMARY KEY (universe, version, seq))`,
	}}, {SQL: []string{
		// A universe that is not deleted has 0 and "". Who did something is "" where callers do not sign in.
		`ALTER TABLE universe ADD COLUMN deleted_at INTEGER NOT NULL DEFAULT 0`,
		`ALTER TABLE universe ADD COLUMN deleted_by TEXT NOT NULL DEFAULT ''`,
		`ALTER TABLE universe_history ADD COLUMN made_by TEXT NOT NULL DEFAULT ''`,

		// How far each system reaches, of those that have been measured: see survey.
		`CREATE TABLE universe_reaches (
			universe TEXT NOT NULL,
			id       TEXT NOT NULL,
			reach    REAL NOT NULL,
			PRIMARY KEY (universe, id))`,
	}}}}
}
