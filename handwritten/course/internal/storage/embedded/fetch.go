package embedded

import (
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// fetch reads what changed after a write, or everything if that write is not in the store's history.
func (s *Store) fetch(tx *store.Tx, since cursor) (news storage.News[cursor], err error) {
	writes, err := store.Collect(tx, func(row store.Row) (c cursor, err error) {
		err = row.Scan(&c.serial, &c.stamp)
		return c, err
	}, "SELECT serial, stamp FROM course_writes WHERE course = ? AND serial >= ? ORDER BY serial", s.courseID, since.serial)
	switch {
	case err != nil:
		return news, err
	case len(writes) == 0 && since.serial > 0:
		return s.fetch(tx, cursor{})
	case len(writes) == 0 && since == unwritten:
		return storage.News[cursor]{Cursor: unwritten}, nil
	case len(writes) == 0:
		return storage.News[cursor]{Changes: s.seed(), Cursor: unwritten, Reset: true}, nil
	}
	news.Cursor, news.Reset = writes[len(writes)-1], writes[0] != since
	if news.Cursor == since {
		return news, nil
	}
	if news.Reset {
		since = cursor{}
	}
	if news.Changes, err = s.documents(tx, since.serial); err != nil {
		return news, err
	}
	taggings, err := s.taggings(tx, since.serial)
	news.Changes = append(news.Changes, taggings...)
	return news, err
}

func (s *Store) documents(tx *store.Tx, after int64) ([]content.Change, error) {
	return store.Collect(tx, scanDocument, "SELECT id, body FROM course_documents WHERE course = ? AND serial > ?", s.courseID, after)
}

func scanDocument(row store.Row) (change content.Change, err error) {
	var body []byte
	err = row.Scan(&change.ID, &body)
	change.Body, change.Delete = string(body), body == nil
	return change, err
}

// taggings returns a change for each tag whose list changed.
func (s *Store) taggings(tx *store.Tx, after int64) ([]content.Change, error) {
	var changes []content.Change
	places := map[string]int{}
	const query = "SELECT tag, card, listed FROM course_taggings WHERE course = ? AND serial > ? ORDER BY serial, place"
	err := tx.Each(query, []any{s.courseID, after}, func(row store.Row) error {
		var tag, card string
		var listed bool
		if err := row.Scan(&tag, &card, &listed); err != nil {
			return err
		}
		if _, found := places[tag]; !found {
			places[tag], changes = len(changes), append(changes, content.Change{ID: tag})
		}
		change := &changes[places[tag]]
		// A card that was taken off and put back moves to the end, as it does for a new process.
		if after > 0 {
			change.Remove = append(change.Remove, card)
		}
		if listed {
			change.Add = append(change.Add, card)
		}
		return nil
	})
	return changes, err
}
