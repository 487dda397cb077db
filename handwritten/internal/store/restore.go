package store

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// restore replaces every table with the backup's, in one transaction. The
// tables are made as they were at the backup's versions, filled, and migrated.
func (s *Store) restore(ctx context.Context, r io.Reader, replace bool, others func() error) error {
	backup, header, err := openBackup(r)
	if err != nil {
		return err
	}
	return s.connected(ctx, func(e engine) error {
		const subject = "the backup"
		if err := s.schemas.refuseNewer(func() string { return subject }, header.Schemas); err != nil {
			return err
		}
		if err := s.schemas.refuseUnknown(subject, header.Schemas); err != nil {
			return err
		}
		err := s.transact(ctx, e, exclusive, "", func(tx *Tx) error {
			if err := s.schemas.drop(tx, replace); err != nil {
				return err
			}
			tables, err := s.schemas.create(tx, header.Schemas)
			if err != nil {
				return err
			}
			if err := fill(tx, tables, backup); err != nil {
				return err
			}
			tx.topics = append(tx.topics, everyTopic)
			if err := s.schemas.upgrade(tx); err != nil {
				return err
			}
			return others()
		})
		if err != nil {
			return err
		}
		return s.sealPages(context.WithoutCancel(ctx), e)
	})
}

// drop empties the store of tables. Unless replace is set, it refuses to lose a user's data.
func (known schemas) drop(tx *Tx, replace bool) error {
	stored, err := known.storedVersions(tx)
	if err != nil {
		return err
	}
	if err := known.refuseUnknown(tx.engine.describe(), stored); err != nil {
		return err
	}
	if !replace {
		if err := known.refuseData(tx); err != nil {
			return err
		}
	}
	for _, schema := range known {
		if stored[schema.Name] == 0 {
			continue
		}
		if err := schema.drop(tx); err != nil {
			return err
		}
	}
	return nil
}

func (known schemas) refuseData(tx *Tx) error {
	holder, err := known.firstWithData(tx)
	if err != nil || holder == "" {
		return err
	}
	return &Error{
		Problem: fmt.Sprintf("%s already holds %s data, so nothing was restored", tx.engine.describe(), holder),
		Fix:     "restore into a new store, or add --replace, which keeps a backup of what this one holds",
	}
}

func (schema Schema) drop(tx *Tx) error {
	tables, err := schema.tables(tx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if _, err := tx.Exec("DROP TABLE " + quote(t.name)); err != nil {
			return err
		}
	}
	_, err = tx.Exec("DELETE FROM schema_versions WHERE name = ?", schema.Name)
	return err
}

// create makes empty tables as they were at the given versions.
func (known schemas) create(tx *Tx, at versions) (map[string]table, error) {
	created := map[string]table{}
	for _, schema := range known {
		if at[schema.Name] <= 0 {
			continue
		}
		if err := schema.advance(tx, 0, at[schema.Name]); err != nil {
			return nil, err
		}
		tables, err := schema.tables(tx)
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			// A migration may have inserted rows, which the backup has too.
			if _, err := tx.Exec("DELETE FROM " + quote(t.name)); err != nil {
				return nil, err
			}
			created[t.name] = t
		}
	}
	return created, nil
}

func fill(tx *Tx, tables map[string]table, backup *backupReader) error {
	err := backup.load(tables, func(t table, rows [][]any) error {
		return tx.ExecMany(fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", quote(t.name), quote(t.columns...), Placeholders(len(t.columns))), rows)
	})
	if failure, ok := errors.AsType[*Error](err); ok && failure.violation != nil {
		return backup.damaged(fmt.Errorf("a row above breaks a rule of its table: %w", failure.violation))
	}
	return err
}
