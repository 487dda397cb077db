package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// PostgreSQL checks its pages only if its cluster was set up to, so each longer value is
// stored with a seal: a mark, then the start of its SHA-256, which SQL can compute too.
// Equal values stay equal, and the mark's first byte keeps their order.
const (
	shortestSealed = 32
	valueMark      = "\x00\xc5\xea\x1e"
	valueSumSize   = 4
)

var errBrokenSeal = errors.New("a value does not match its checksum")

func sealValue[T string | []byte](value T) []byte {
	sealed := append(make([]byte, 0, len(value)+len(valueMark)+valueSumSize), value...)
	if len(value) < shortestSealed {
		return sealed
	}
	sum := sha256.Sum256(sealed)
	return append(append(sealed, valueMark...), sum[:valueSumSize]...)
}

// unsealValue passes a value with no trace of a seal, as a store has before it is migrated.
func unsealValue(stored []byte) ([]byte, error) {
	end := len(stored) - len(valueMark) - valueSumSize
	if end < shortestSealed {
		return stored, nil
	}
	sum := sha256.Sum256(stored[:end])
	marked, matches := bytes.HasPrefix(stored[end:], []byte(valueMark)), bytes.HasSuffix(stored, sum[:valueSumSize])
	switch {
	case marked != matches:
		return nil, errBrokenSeal
	case marked:
		return stored[:end], nil
	}
	return stored, nil
}

// unsealOnRead makes a connection check and strip the seal of every value that it reads.
func unsealOnRead(_ context.Context, conn *pgx.Conn) error {
	conn.TypeMap().RegisterType(&pgtype.Type{Name: "bytea", OID: pgtype.ByteaOID, Codec: unsealingCodec{}})
	return nil
}

type unsealingCodec struct{ pgtype.ByteaCodec }

func (c unsealingCodec) PlanScan(m *pgtype.Map, oid uint32, format int16, target any) pgtype.ScanPlan {
	return unsealingPlan{c.ByteaCodec.PlanScan(m, oid, format, target)}
}

type unsealingPlan struct{ plain pgtype.ScanPlan }

func (p unsealingPlan) Scan(source []byte, target any) error {
	value, ok := target.(*[]byte)
	if !ok {
		return fmt.Errorf("cannot read a value into a %T", target)
	}
	err := p.plain.Scan(source, value)
	if err == nil {
		*value, err = unsealValue(*value)
	}
	return err
}

// sealStored seals the values of every toolset's tables. Those that a restore has just inserted are sealed already.
func (e *postgres) sealStored(tx *Tx) error {
	return eachStoredTable(tx, func(t table) error {
		for i, column := range t.columns {
			if t.kinds[i] != blobKind {
				continue
			}
			_, err := tx.Exec(fmt.Sprintf(`UPDATE %[1]s SET %[2]s = %[2]s || decode('%[3]x', 'hex') || substr(sha256(%[2]s), 1, %[4]d)
				WHERE length(%[2]s) >= %[5]d AND substr(%[2]s, length(%[2]s) - %[6]d, %[7]d) <> decode('%[3]x', 'hex')`,
				quote(t.name), quote(column), valueMark, valueSumSize, shortestSealed, len(valueMark)+valueSumSize-1, len(valueMark)))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *postgres) verify(tx *Tx) error {
	return eachStoredTable(tx, func(t table) error {
		err := tx.Each("SELECT "+quote(t.columns...)+" FROM "+quote(t.name), nil, func(Row) error { return nil })
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Problem += ", in the table " + t.name
		}
		return err
	})
}

// eachStoredTable visits the tables of every schema in the store, whether or not this program has it.
func eachStoredTable(tx *Tx, visit func(table) error) error {
	stored, err := schemas{}.storedVersions(tx)
	if err != nil {
		return err
	}
	for name := range stored {
		tables, err := Schema{Name: name}.tables(tx)
		if err != nil {
			return err
		}
		for _, t := range tables {
			if err := visit(t); err != nil {
				return err
			}
		}
	}
	return nil
}
