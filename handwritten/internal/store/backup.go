package store

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
)

// A backup is gzipped JSON lines: a [backupHeader]; for each table a [backupMark]
// and then its rows, an array each; and a last mark that counts the rows.
// It holds no SQL: a restore makes the tables by running the migrations.
const (
	backupFormat  = "tenon-store"
	backupVersion = 1
)

type backupHeader struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Schemas versions `json:"schemas"`
}

type backupMark struct {
	Table   string   `json:"table,omitempty"`
	Columns []string `json:"columns,omitempty"`
	Rows    *int     `json:"rows,omitempty"`
}

// backup writes one snapshot of every table, while others go on writing.
// It does not migrate, so that a backup can precede an upgrade.
func (s *Store) backup(ctx context.Context, w io.Writer) error {
	return s.connected(ctx, func(e engine) error {
		return s.transact(ctx, e, reading, "", func(tx *Tx) error {
			// A damaged table can read as a shorter one, and its backup would pass for whole.
			if err := e.verify(tx); err != nil {
				return err
			}
			stored, err := s.schemas.storedVersions(tx)
			if err != nil {
				return err
			}
			if err := s.schemas.refuseUnknown(e.describe(), stored); err != nil {
				return err
			}
			if holder, err := s.schemas.firstWithData(tx); err != nil {
				return err
			} else if holder == "" {
				s.logger.Warn("nothing has been stored in the database; is --db or --data missing?", "store", e.describe())
			}
			return s.schemas.dump(tx, stored, w)
		})
	})
}

func (s *Store) isEmpty(ctx context.Context) (empty bool, err error) {
	err = s.connected(ctx, func(e engine) error {
		return s.transact(ctx, e, reading, "", func(tx *Tx) error {
			holder, err := s.schemas.firstWithData(tx)
			empty = holder == ""
			return err
		})
	})
	return empty, err
}

func (known schemas) dump(tx *Tx, stored versions, w io.Writer) error {
	zipped := gzip.NewWriter(w)
	encoder := json.NewEncoder(zipped)
	if err := encoder.Encode(backupHeader{backupFormat, backupVersion, stored}); err != nil {
		return backupFailed(err)
	}
	rows := 0
	for _, schema := range known {
		tables, err := schema.tables(tx)
		if err != nil {
			return err
		}
		for _, t := range tables {
			if err := encoder.Encode(backupMark{Table: t.name, Columns: t.columns}); err != nil {
				return backupFailed(err)
			}
			err := t.eachRow(tx, func(row []byte) error {
				rows++
				_, err := zipped.Write(append(row, '\n'))
				return backupFailed(err)
			})
			if err != nil {
				return err
			}
		}
	}
	if err := encoder.Encode(backupMark{Rows: &rows}); err != nil {
		return backupFailed(err)
	}
	return backupFailed(zipped.Close())
}

func backupFailed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing the backup: %w", err)
}
