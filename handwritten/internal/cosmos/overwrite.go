package cosmos

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// overwritten returns a warning if the changes of a save undo recent edits, or else "".
//
// The editor does not say which version it loaded. But a stale save shows itself: it
// takes something back to what it was before the previous save, or before a version since.
func (v *View) overwritten(changes []graph.Change) (string, error) {
	saved := map[graph.Key]graph.Change{}
	for _, change := range changes {
		if !change.ListOnly {
			saved[change.Key] = change
		}
	}
	since := int64(1)
	err := v.rows.tx.QueryRow("SELECT version FROM universe_history WHERE universe = ? AND action = ? ORDER BY version DESC LIMIT 1", v.Info.ID, string(Saved)).Scan(&since)
	if err != nil && !errors.Is(err, store.ErrNoRows) {
		return "", err
	}
	var undone []string
	err = v.eachReplaced(since-1, func(old graph.Change) error {
		if change, ok := saved[old.Key]; ok && v.undoes(change, old.Before) {
			delete(saved, old.Key)
			undone = append(undone, old.ID)
		}
		return nil
	})
	if err != nil || len(undone) == 0 {
		return "", err
	}
	slices.Sort(undone)
	return fmt.Sprintf("this save overwrote newer edits, of %s; if it was not meant to, revert_universe to version %d brings them back",
		graph.QuoteAll(slices.Compact(undone), 10), v.Info.Version), nil
}

// undoes reports whether a change gives a node something back that it had earlier: a field's value, its parent, or its existence.
func (v *View) undoes(change graph.Change, earlier *graph.Node) bool {
	switch {
	case earlier == nil || change.After == nil:
		return earlier == change.After
	case change.Before == nil:
		return true
	case change.After.Parent != change.Before.Parent && change.After.Parent == earlier.Parent:
		return true
	case change.Kind == graph.Membership:
		return false
	}
	now, next, old := v.Draft.Split(change.Before.Doc).Map(), v.Draft.Split(change.After.Doc).Map(), v.Draft.Split(earlier.Doc).Map()
	for _, fields := range []map[string][]byte{now, next} {
		for name := range fields {
			if !bytes.Equal(next[name], now[name]) && bytes.Equal(next[name], old[name]) {
				return true
			}
		}
	}
	return false
}
