package embedded

import (
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func card(id string) []content.Change { return []content.Change{{ID: id, Body: `{"docType":"CARD"}`}} }

// A restore can put another history in place of the one that a running server has followed.
func TestServerNoticesARewrittenHistory(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		open := func() *Store { return New(db.Host(t), "c", func() []content.Change { return card("seed") }) }
		add := func(s *Store, ids ...string) {
			for _, id := range ids {
				plan := func(*content.Course, storage.Writer) (any, []content.Change, error) { return nil, card(id), nil }
				if _, err := s.Write(t.Context(), storage.Request{}, plan); err != nil {
					t.Fatal(err)
				}
			}
		}
		watcher := open()
		wantCards := func(want ...string) {
			t.Helper()
			var got []string
			err := watcher.Read(t.Context(), func(c *content.Course) error { got = content.IDs(c.Cards()); return nil })
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		}
		empty := func() {
			err := watcher.db.Write(t.Context(), "course c", func(tx *store.Tx) error {
				_, _ = tx.Exec("DELETE FROM course_documents")
				_, err := tx.Exec("DELETE FROM course_writes")
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		wantCards("seed")
		add(open(), "a")
		wantCards("a", "seed")
		empty()
		add(open(), "b", "c")
		wantCards("b", "c", "seed")
		empty()
		add(open(), "d")
		wantCards("d", "seed")
		empty()
		wantCards("seed")
	})
}
