package graph

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Name returns an entity's name, or "" if it has none.
func (n *Node) Name() string {
	var named struct {
		Name json.RawMessage `json:"name"`
	}
	var name string
	if json.Unmarshal(n.Doc, &named) != nil || json.Unmarshal(named.Name, &name) != nil {
		return ""
	}
	return name
}

// Missing says that there is no such entity, and what may have been meant.
func (d *Draft) Missing(kind Kind, id string) string {
	problem := fmt.Sprintf("there is no %s with the id %s", kind, words.Quote(id))
	if _, written := d.stored[kind][id]; written {
		return problem + " any more; an earlier command in this call removed it"
	}
	near, mayHaveName := d.Near(Key{kind, id}), MayContain(id)
	var named []string
	for _, node := range near {
		if id != "" && mayHaveName(node) && strings.EqualFold(node.Name(), id) {
			named = append(named, node.ID)
		}
	}
	if len(named) > 0 {
		return problem + "; " + Namesakes(string(kind), named)
	}
	for _, other := range Entities {
		if other != kind && d.Node(other, id) != nil {
			return fmt.Sprintf("%s; that is the id of a %s", problem, other)
		}
	}
	if nearest := codec.Nearest(id, IDs(near)); nearest != "" {
		return fmt.Sprintf("%s; did you mean %s?", problem, words.Quote(nearest))
	}
	const few = 12
	switch {
	case id == "" || id == "null":
		return problem + "; where none is allowed, send a JSON null"
	case len(near) == 0:
		return problem + "; the universe has none"
	case len(near) <= few:
		return problem + "; the ids are " + QuoteAll(IDs(near), few)
	}
	return problem + "; query_universe finds ids by name"
}

// Namesakes suggests the ids of whatever has the name that was sent in place of an id.
func Namesakes(kind string, ids []string) string {
	const shown = 5
	if len(ids) == 1 {
		return fmt.Sprintf("did you mean %s, the id of the %s with that name?", words.Quote(ids[0]), kind)
	}
	return "several have that name, so choose one of their ids: " + QuoteAll(ids, shown)
}

// MayContain returns a test that spares decoding most nodes in a search for some text, in any
// case. It fails only for a node that has no string with that text in it.
func MayContain(text string) func(*Node) bool {
	lower := []byte(strings.ToLower(text))
	return func(node *Node) bool {
		// An escape may spell any character.
		return bytes.IndexByte(node.Doc, '\\') >= 0 || bytes.Contains(bytes.ToLower(node.Doc), lower)
	}
}

// QuoteAll lists up to limit texts, and counts the rest.
func QuoteAll(texts []string, limit int) string {
	return words.First(limit, texts, words.Quote)
}
