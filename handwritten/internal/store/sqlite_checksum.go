package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
)

// Every page of the file ends in a seal, in bytes that SQLite sets aside. A page's
// checksum covers keys, numbers and indexes too, which a value's could not.
//
// A seal is four little-endian words: the checksum, a mark, and two that keep
// the log's own checksum, which SQLite has already taken, true of the sealed page.
// So any program may read the file and recover its log; one that writes leaves damage.
const (
	sealSize = 16
	sealMark = 0xc5ea1ed0
)

func isPage(size int32) bool { return size >= 512 && size&(size-1) == 0 }

func isFirstPage(page []byte) bool { return bytes.HasPrefix(page, []byte("SQLite format 3\x00")) }

func isSealed(page []byte) bool { return sealWord(page, 1) == sealMark }

func isIntact(page []byte) bool { return isSealed(page) && sealWord(page, 0) == pageChecksum(page) }

func sealWord(page []byte, i int) uint32 {
	return binary.LittleEndian.Uint32(page[len(page)-sealSize+4*i:])
}

func sealPage(page []byte) {
	sum := pageChecksum(page)
	// The log sums each pair of words x, y as s1 += x + s2; s2 += y + s1.
	dx, dy := sealWord(page, 0)-sum, sealWord(page, 1)-sealMark
	for i, word := range [4]uint32{sum, sealMark, sealWord(page, 2) + 2*dx + dy, sealWord(page, 3) + dx + dy} {
		binary.LittleEndian.PutUint32(page[len(page)-sealSize+4*i:], word)
	}
}

func pageChecksum(page []byte) uint32 {
	if !isFirstPage(page) {
		return crc32.ChecksumIEEE(page[:len(page)-sealSize])
	}
	// The gaps are the header's journal mode and counters, which SQLite's own backup rewrites in its copy.
	var sum uint32
	for _, part := range [][]byte{page[20:24], page[28:40], page[44:92], page[100 : len(page)-sealSize]} {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}

// sealPages rewrites a SQLite file that has no seals: a new one, an older release's, or another
// program's VACUUM. It follows the migration that stops older releases from writing.
func (s *Store) sealPages(ctx context.Context, of engine) error {
	e, ok := of.(*sqlite)
	if !ok {
		return nil
	}
	var state string
	err := s.transact(ctx, e, reading, "", func(tx *Tx) error {
		if _, err := e.tables(tx); err != nil { // which reads the first page
			return err
		}
		if err := tx.QueryRow("PRAGMA " + pragmaSeals).Scan(&state); err != nil || state == sealsOn {
			return err
		}
		return e.verify(tx) // a seal must not vouch for damage
	})
	if err != nil || state == sealsOn {
		return err
	}
	conn, err := connectSQLite(ctx, e.db, append(writerSetup(), "PRAGMA "+pragmaAddSeals, "VACUUM")...)
	if err == nil {
		conn.close()
	} else if ctx.Err() == nil {
		// On a full or read-only disk the store works as it did, and the next start tries again.
		s.logger.Warn("the store has no checksums yet", "cause", e.explain(err))
	}
	return ctx.Err()
}
