package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// Select implements [storage.Store].
func (s *Store) Select(ctx context.Context, selection storage.Selection) (changes []content.Change, err error) {
	if s.mirror.Loaded() {
		return nil, storage.ErrReadWhole
	}
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		if _, err := s.lastWrite(tx); err != nil {
			return err
		}
		var taggings []content.Change
		if selection.TagsOf != "" {
			if taggings, err = s.taggingsOf(tx, []string{selection.TagsOf}); err != nil {
				return err
			}
		}
		if selection.Limit > 0 {
			const inRange = selectDocuments + "id >= ? AND id < ? ORDER BY id LIMIT ?"
			if changes, err = store.Collect(tx, scanDocument, inRange, s.courseID, selection.From, selection.To, selection.Limit); err != nil {
				return err
			}
		}
		ids := slices.Clone(selection.IDs)
		for _, tagging := range taggings {
			ids = append(ids, tagging.ID)
		}
		found, err := s.documentsWhere(tx, "id", ids)
		changes = slices.Concat(changes, found, taggings)
		return err
	})
	return changes, err
}

// Media implements [storage.Store].
func (s *Store) Media(ctx context.Context, id, name string) (data []byte, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		data, err = s.media(tx, id, name)
		return err
	})
	return data, err
}

func (s *Store) media(tx *store.Tx, id, name string) (data []byte, err error) {
	err = tx.QueryRow("SELECT body FROM course_media WHERE course = ? AND id = ? AND name = ?", s.courseID, id, store.Key(name)).Scan(&data)
	if errors.Is(err, store.ErrNoRows) {
		return nil, fmt.Errorf("%s of %s: %w", name, id, storage.ErrNoMedia)
	}
	return data, err
}

func (s *Store) baselines(tx *store.Tx) (map[string]string, error) {
	all := map[string]string{}
	return all, tx.Each("SELECT id, baseline FROM course_baselines WHERE course = ?", []any{s.courseID}, func(row store.Row) error {
		var id, baseline string
		err := row.Scan(&id, &baseline)
		all[id] = baseline
		return err
	})
}

// saveParts writes what is kept beside the documents, and deletes the media that they no longer have.
func (s *Store) saveParts(tx *store.Tx, course *content.Course, changes []content.Change) error {
	dropped := tx.Batch("DELETE FROM course_media WHERE course = ? AND id = ? AND name = ?")
	media := tx.Batch(`INSERT INTO course_media (course, id, name, body) VALUES (?, ?, ?, ?)
		ON CONFLICT (course, id, name) DO UPDATE SET body = excluded.body`)
	baselines := tx.Batch(`INSERT INTO course_baselines (course, id, baseline) VALUES (?, ?, ?)
		ON CONFLICT (course, id) DO UPDATE SET baseline = excluded.baseline`)
	for _, change := range changes {
		for _, old := range content.Attachments(course.Body(change.ID)) {
			if change.Delete || change.Body != "" && !content.HasAttachment(change.Body, old.Name) {
				dropped.Add(s.courseID, change.ID, store.Key(old.Name))
			}
		}
	}
	if err := dropped.Flush(); err != nil {
		return err
	}
	for _, change := range changes {
		if change.Baseline != "" {
			baselines.Add(s.courseID, change.ID, change.Baseline)
		}
		for name, data := range change.Media {
			media.Add(s.courseID, change.ID, store.Key(name), append([]byte{}, data...))
		}
	}
	return cmp.Or(media.Flush(), baselines.Flush())
}
