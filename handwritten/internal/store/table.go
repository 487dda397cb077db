package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// table is a schema's table as the database describes it, for work on tables of any shape.
type table struct {
	name    string
	columns []string
	kinds   []kind
}

type kind int

const (
	textKind kind = iota
	blobKind
	integerKind
	realKind
)

// tables returns those of the schema's tables that exist.
func (schema Schema) tables(tx *Tx) ([]table, error) {
	names, err := tx.engine.tables(tx)
	if err != nil {
		return nil, err
	}
	var tables []table
	for _, name := range names {
		if name == schema.Name || strings.HasPrefix(name, schema.Name+"_") {
			t, err := describeTable(tx, name)
			if err != nil {
				return nil, err
			}
			tables = append(tables, t)
		}
	}
	return tables, nil
}

func describeTable(tx *Tx, name string) (table, error) {
	t := table{name: name}
	// A table changes shape in a restore, so the text differs each time to miss the statement cache.
	tx.session.descriptions++
	query := fmt.Sprintf("SELECT * FROM %s LIMIT 0 OFFSET %d", quote(name), tx.session.descriptions)
	err := tx.query(query, nil, func(rows *sql.Rows) error {
		columns, err := rows.ColumnTypes()
		for _, column := range columns {
			t.columns = append(t.columns, strings.ToLower(column.Name()))
			t.kinds = append(t.kinds, kindOf(column.DatabaseTypeName()))
		}
		return err
	})
	return t, err
}

func kindOf(typeName string) kind {
	switch typeName {
	case "BLOB", "BYTEA":
		return blobKind
	case "INTEGER", "BIGINT", "INT8":
		return integerKind
	case "REAL", "FLOAT8":
		return realKind
	}
	return textKind
}

func quote(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }

// binaryCell is a cell that is not UTF-8, and so cannot be a JSON string.
type binaryCell struct {
	Base64 []byte `json:"base64"`
}

// eachRow gives fn every row as a JSON array, which is the same on either database.
func (t table) eachRow(tx *Tx, fn func(row []byte) error) error {
	cells, targets := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	return tx.Each("SELECT "+quote(t.columns...)+" FROM "+quote(t.name), nil, func(row Row) error {
		if err := row.Scan(targets...); err != nil {
			return err
		}
		encoded, err := encodeRow(cells)
		if err != nil {
			return fmt.Errorf("encoding a row of %s: %w", t.name, err)
		}
		return fn(encoded)
	})
}

// encodeRow overwrites the cells.
func encodeRow(cells []any) ([]byte, error) {
	for i, cell := range cells {
		if bytes, ok := cell.([]byte); ok {
			cell = string(bytes)
		}
		if text, ok := cell.(string); ok && !utf8.ValidString(text) {
			cell = binaryCell{[]byte(text)}
		}
		cells[i] = cell
	}
	return json.Marshal(cells)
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

func (k kind) decode(cell json.RawMessage) (any, error) {
	switch {
	case string(cell) == "null":
		return nil, nil
	case k == integerKind:
		return strconv.ParseInt(string(cell), 10, 64)
	case k == realKind:
		return strconv.ParseFloat(string(cell), 64)
	}
	var text string
	if cell[0] == '{' {
		var binary binaryCell
		if err := json.Unmarshal(cell, &binary); err != nil {
			return nil, err
		}
		text = string(binary.Base64)
	} else if err := json.Unmarshal(cell, &text); err != nil {
		return nil, err
	}
	if k == blobKind {
		return append([]byte{}, text...), nil
	}
	return text, nil
}

// digest sums up the schema's rows, in whatever order they come. It is empty if there are none.
func (schema Schema) digest(tx *Tx) (string, error) {
	tables, err := schema.tables(tx)
	if err != nil {
		return "", err
	}
	var rows, sum uint64
	for _, t := range tables {
		err := t.eachRow(tx, func(row []byte) error {
			hash := sha256.Sum256(append(row, t.name...))
			sum += binary.BigEndian.Uint64(hash[:])
			const moreThanAnySeed = 10_000
			if rows++; rows > moreThanAnySeed {
				return Stop
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	if rows == 0 {
		return "", nil
	}
	return fmt.Sprintf("%d rows %x", rows, sum), nil
}

// firstWithData names a schema that holds something of a user's, or is "" if none does.
func (known schemas) firstWithData(tx *Tx) (string, error) {
	for _, schema := range known {
		if schema.Name == ownSchema.Name {
			continue
		}
		if holds, err := schema.holdsData(tx); holds || err != nil {
			return schema.Name, err
		}
	}
	return "", nil
}

// holdsData reports whether the schema has rows other than those that it was seeded with.
func (schema Schema) holdsData(tx *Tx) (bool, error) {
	digest, err := schema.digest(tx)
	if err != nil || digest == "" {
		return false, err
	}
	var seeded sql.NullString
	err = tx.QueryRow("SELECT seed_digest FROM schema_versions WHERE name = ?", schema.Name).Scan(&seeded)
	if err != nil && !errors.Is(err, ErrNoRows) {
		return false, err
	}
	return digest != seeded.String, nil
}
