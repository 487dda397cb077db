package store

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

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
		Problem: fmt.Sprintf("the backup is damaged or cut short at line %d (%.300v), so nothing was restored", b.number, cause),
		Fix:     "use another copy",
	}
}

// load gives insert the rows of each of the tables, and reads on to the end, where gzip checks its sum.
func (b *backupReader) load(tables map[string]table, insert func(t table, rows [][]any) error) error {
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
		if err := b.loadTable(t, insert); err != nil {
			return err
		}
	}
}

// loadTable inserts rows until the line in hand is not one.
func (b *backupReader) loadTable(t table, insert func(t table, rows [][]any) error) error {
	const batchBytes = 1 << 20
	var batch [][]any
	for size := 0; ; b.rows++ {
		if err := b.advance(); err != nil {
			return err
		}
		line := b.lines.Bytes()
		if !bytes.HasPrefix(line, []byte("[")) {
			return insert(t, batch)
		}
		row, err := t.decodeRow(line)
		if err != nil {
			return b.damaged(err)
		}
		batch = append(batch, row)
		if size += len(line); size > batchBytes {
			if err := insert(t, batch); err != nil {
				return err
			}
			batch, size = batch[:0], 0
		}
	}
}
