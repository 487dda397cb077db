package embedded

import (
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// readFor is [storage.ReadPart], with the write that the part is as of.
func (s *Store) readFor(tx *store.Tx, try func(*content.Course)) (part *content.Course, last cursor, err error) {
	if last, err = s.lastWrite(tx); err != nil {
		return nil, last, err
	}
	part, err = storage.ReadPart(s.courseID, func(ids, links []string) ([]content.Change, error) {
		byID, err := s.documentsWhere(tx, "id", ids)
		if err != nil {
			return nil, err
		}
		byLink, err := s.documentsWhere(tx, "link", links)
		if err != nil {
			return nil, err
		}
		var cards []string
		found := slices.Concat(byID, byLink)
		for _, document := range found {
			if content.KindOf(document.ID, document.Body) == content.KindCard {
				cards = append(cards, document.ID)
			}
		}
		if len(cards) > storage.FewIDs {
			return nil, storage.ErrReadWhole
		}
		taggings, err := s.taggingsOf(tx, cards)
		return append(found, taggings...), err
	}, try)
	return part, last, err
}

// lastWrite returns [storage.ErrReadWhole] for an unwritten course, which is its seed and in no table.
func (s *Store) lastWrite(tx *store.Tx) (last cursor, err error) {
	err = tx.QueryRow("SELECT serial, stamp FROM course_writes WHERE course = ? ORDER BY serial DESC LIMIT 1", s.courseID).Scan(&last.serial, &last.stamp)
	if errors.Is(err, store.ErrNoRows) {
		return last, storage.ErrReadWhole
	}
	return last, err
}

func (s *Store) arguments(values []string) []any {
	arguments := []any{s.courseID}
	for _, value := range values {
		arguments = append(arguments, value)
	}
	return arguments
}

const selectDocuments = "SELECT id, body FROM course_documents WHERE course = ? AND body IS NOT NULL AND "

// documentsWhere returns the documents that have one of some values in a column.
func (s *Store) documentsWhere(tx *store.Tx, column string, values []string) (all []content.Change, err error) {
	for chunk := range slices.Chunk(values, 500) {
		found, err := store.Collect(tx, scanDocument, selectDocuments+column+" IN ("+store.Placeholders(len(chunk))+")", s.arguments(chunk)...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// taggingsOf returns a change for each tag on each of a few cards.
func (s *Store) taggingsOf(tx *store.Tx, cards []string) ([]content.Change, error) {
	if len(cards) == 0 {
		return nil, nil
	}
	return store.Collect(tx, func(row store.Row) (change content.Change, err error) {
		change.Add = make([]string, 1)
		err = row.Scan(&change.ID, &change.Add[0])
		return change, err
	}, "SELECT tag, card FROM course_taggings WHERE course = ? AND listed = 1 AND card IN ("+store.Placeholders(len(cards))+")", s.arguments(cards)...)
}

// linkDocuments gives a link to the documents that were stored before there were any.
func linkDocuments(tx *store.Tx) error {
	rows, err := store.Collect(tx, func(row store.Row) ([]any, error) {
		var course, id string
		var body []byte
		err := row.Scan(&course, &id, &body)
		return []any{content.Link(id, string(body)), course, id}, err
	}, "SELECT course, id, body FROM course_documents WHERE body IS NOT NULL")
	if err != nil {
		return err
	}
	return tx.ExecMany("UPDATE course_documents SET link = ? WHERE course = ? AND id = ?", rows)
}
