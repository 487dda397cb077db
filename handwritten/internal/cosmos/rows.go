package cosmos

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// rows is the stored nodes of one universe: the [graph.Source] of its drafts.
type rows struct {
	tx       *store.Tx
	universe string
	read     *tally
}

func newRows(tx *store.Tx, universe string) rows { return rows{tx, universe, &tally{}} }

// tally bounds the nodes that one call holds, since a universe may grow past what fits in memory.
type tally struct {
	seen  map[graph.Key]bool
	bytes int
}

// add reports whether the node is new.
func (t *tally) add(node *graph.Node) (bool, error) {
	const overhead = 400
	if t.seen[node.Key] {
		return false, nil
	} else if t.seen == nil {
		t.seen = map[graph.Key]bool{}
	}
	t.seen[node.Key] = true
	if t.bytes += overhead + len(node.Doc) + len(node.Entry); t.bytes > observatory.LimitReadBytes {
		return true, runtime.CodeTooLarge.Errorf("this needs more of the universe at once than the limit of %d MiB (read-bytes); "+
			"take a part, by systemId or in the pages of query_universe, or remove some bodies", observatory.LimitReadBytes>>20)
	}
	return true, nil
}

const (
	selectNodes = "SELECT id, parent, ordinal, doc, entry FROM universe_entities WHERE "
	ofKind      = selectNodes + "universe = ? AND kind = ?"
	// An IN list is padded to one of these lengths, so that all share two prepared statements.
	shortList, longList = 8, 100
	// neighbours is how many ids on each side of a missing one are searched for what was meant.
	neighbours = 500
)

func (r rows) place(kind graph.Kind, parent string) string {
	return r.universe + "/" + string(kind) + "/" + parent
}

func (r rows) query(kind graph.Kind, query string, args ...any) ([]*graph.Node, error) {
	return store.Collect(r.tx, func(row store.Row) (*graph.Node, error) {
		node := &graph.Node{Key: graph.Key{Kind: kind}}
		err := row.Scan(&node.ID, &node.Parent, &node.Rank, &node.Doc, &node.Entry)
		if err == nil {
			_, err = r.read.add(node)
		}
		return node, err
	}, query, args...)
}

// queryIn runs a query that ends in the name of a column, for each of its values.
func (r rows) queryIn(kind graph.Kind, query string, values []string, args ...any) ([]*graph.Node, error) {
	if len(values) == 1 {
		return r.query(kind, query+" = ?", append(args, values[0])...)
	}
	listLength := longList
	if len(values) <= shortList {
		listLength = shortList
	}
	query += " IN (" + store.Placeholders(listLength) + ")"
	var all []*graph.Node
	for chunk := range slices.Chunk(values, listLength) {
		padded := slices.Clone(args)
		for i := range listLength {
			padded = append(padded, chunk[min(i, len(chunk)-1)])
		}
		nodes, err := r.query(kind, query, padded...)
		if err != nil {
			return nil, err
		}
		all = append(all, nodes...)
	}
	return all, nil
}

func (r rows) Find(kind graph.Kind, ids []string) ([]*graph.Node, error) {
	return r.queryIn(kind, ofKind+" AND id", ids, r.universe, string(kind))
}

func (r rows) Under(kind graph.Kind, parents []string) ([]*graph.Node, error) {
	places := make([]string, len(parents))
	for i, parent := range parents {
		places[i] = r.place(kind, parent)
	}
	return r.queryIn(kind, selectNodes+"place", places)
}

func (r rows) After(kind graph.Kind, parent string, rank int64, limit int) ([]*graph.Node, error) {
	return r.query(kind, selectNodes+"place = ? AND ordinal > ? ORDER BY ordinal LIMIT ?", r.place(kind, parent), rank, limit)
}

func (r rows) All(kind graph.Kind) ([]*graph.Node, error) {
	return r.query(kind, ofKind, r.universe, string(kind))
}

func (r rows) Near(key graph.Key) ([]*graph.Node, error) {
	args := []any{r.universe, string(key.Kind), key.ID, neighbours}
	below, err := r.query(key.Kind, ofKind+" AND id < ? ORDER BY id DESC LIMIT ?", args...)
	if err != nil {
		return nil, err
	}
	above, err := r.query(key.Kind, ofKind+" AND id >= ? ORDER BY id LIMIT ?", args...)
	return append(below, above...), err
}

// write stores the outcome of changes.
func (r rows) write(changes []graph.Change) error {
	remove := r.tx.Batch("DELETE FROM universe_entities WHERE universe = ? AND kind = ? AND id = ?")
	put := r.tx.Batch(`INSERT INTO universe_entities (universe, kind, id, place, parent, ordinal, doc, entry)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (universe, kind, id) DO UPDATE SET place = excluded.place,
		parent = excluded.parent, ordinal = excluded.ordinal, doc = excluded.doc, entry = excluded.entry`)
	for _, change := range changes {
		if node := change.After; node == nil {
			remove.Add(r.universe, string(change.Kind), change.ID)
		} else if len(node.Doc) > observatory.LimitEntityBytes {
			return runtime.CodeTooLarge.Errorf("the %s %s would hold more than the limit of %d MiB (entity-bytes), so nothing was changed; shorten its fields",
				node.Kind, words.Quote(node.ID), observatory.LimitEntityBytes>>20)
		} else {
			put.Add(r.universe, string(node.Kind), node.ID, r.place(node.Kind, node.Parent), node.Parent, node.Rank, node.Doc, node.Entry)
		}
	}
	return cmp.Or(remove.Flush(), put.Flush())
}
