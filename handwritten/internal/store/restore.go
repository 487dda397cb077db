package store

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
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
		return s.transact(ctx, e, exclusive, "", func(tx *Tx) error {
			if err := s.schemas.drop(tx, replace); err != nil {
				return err
			}
			tables, err := s.schemas.create(tx, header.Schemas)
			if err != nil {
				return err
			}
			if err := backup.load(tx, tables); err != nil {
				return err
			}
			tx.topics = append(tx.topics, everyTopic)
			if err := s.schemas.upgrade(tx); err != nil {
				return err
			}
			return others()
		})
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
		Fix:     "restore into a new store, or add --replace to discard all that this one holds",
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

// backupReader holds one line of a backup at a time.
type backupReader struct {
	lines  *bufio.Scanner
	number int
	rows   int
}

func openBackup(r io.Reader) (*backupReader, backupHeader, error) {
	var header backupHeader
	foreign := &Error{Problem: "this is not a backup of a Tenon store", Fix: "give a file that `tenon backup` wrote"}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, header, foreign
	}
	b := &backupReader{lines: bufio.NewScanner(unzipped)}
	const longestRow = 1 << 30 // Either database's own limit.
	b.lines.Buffer(nil, longestRow)
	if err := b.advance(); err != nil {
		return nil, header, err
	}
	if err := json.Unmarshal(b.lines.Bytes(), &header); err != nil || header.Format != backupFormat {
		return nil, header, foreign
	}
	if header.Version > backupVersion {
		return nil, header, &Error{Problem: "the backup was written by a newer Tenon", Fix: "upgrade Tenon"}
	}
	return b, header, b.advance()
}

func (b *backupReader) advance() error {
	b.number++
	if b.lines.Scan() {
		return nil
	}
	if err := b.lines.Err(); err != nil {
		return b.damaged(err)
	}
	return b.damaged(io.ErrUnexpectedEOF)
}

func (b *backupReader) damaged(cause error) error {
	return &Error{
		Problem: fmt.Sprintf("the backup is damaged or cut short at line %d (%v), so nothing was restored", b.number, cause),
		Fix:     "use another copy",
	}
}

// load fills each of the tables, and reads on to the end, where gzip checks its sum.
func (b *backupReader) load(tx *Tx, tables map[string]table) error {
	for {
		var mark backupMark
		if err := json.Unmarshal(b.lines.Bytes(), &mark); err != nil {
			return b.damaged(err)
		}
		if mark.Rows != nil {
			if *mark.Rows != b.rows || len(tables) > 0 || b.lines.Scan() {
				return b.damaged(errors.New("rows or tables are missing or to spare"))
			}
			if err := b.lines.Err(); err != nil {
				return b.damaged(err)
			}
			return nil
		}
		t, ok := tables[mark.Table]
		if !ok || !slices.Equal(mark.Columns, t.columns) {
			return b.damaged(fmt.Errorf("table %.100q is not as expected", mark.Table))
		}
		delete(tables, mark.Table)
		if err := b.loadTable(tx, t); err != nil {
			return err
		}
	}
}

// loadTable inserts rows until the line in hand is not one.
func (b *backupReader) loadTable(tx *Tx, t table) error {
	const batchBytes = 1 << 20
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", quote(t.name), quote(t.columns...), Placeholders(len(t.columns)))
	var batch [][]any
	for size := 0; ; b.rows++ {
		if err := b.advance(); err != nil {
			return err
		}
		line := b.lines.Bytes()
		if !bytes.HasPrefix(line, []byte("[")) {
			return tx.ExecMany(insert, batch)
		}
		row, err := t.decodeRow(line)
		if err != nil {
			return b.damaged(err)
		}
		batch = append(batch, row)
		if size += len(line); size > batchBytes {
			if err := tx.ExecMany(insert, batch); err != nil {
				return err
			}
			batch, size = batch[:0], 0
		}
	}
}

func (t table) decodeRow(line []byte) ([]any, error) {
	var cells []json.RawMessage
	if err := json.Unmarshal(line, &cells); err != nil {
		return nil, err
	}
	if len(cells) != len(t.columns) {
		return nil, fmt.Errorf("%d values for %d columns", len(cells), len(t.columns))
	}
	row := make([]any, len(cells))
	for i, cell := range cells {
		var err error
		if row[i], err = t.kinds[i].decode(cell); err != nil {
			return nil, fmt.Errorf("column %s: %w", t.columns[i], err)
		}
	}
	return row, nil
}
