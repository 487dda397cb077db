// Package graph holds a universe as nodes, one to an entity, so that reading or
// changing a few costs the same however many there are. Start at [Draft].
//
// No node holds a list of others. Each names its parent and has a rank, and the
// state's lists (children, rootIds, rootGroupIds) are the nodes under one parent
// in rank order. So the two sides of a link cannot disagree.
package graph

import "bytes"

// Kind is a namespace of ids. Its values are stored.
type Kind string

// The kinds of node.
const (
	Body   Kind = "body"
	Group  Kind = "group"
	Field  Kind = "field"
	Disk   Kind = "disk"
	Nebula Kind = "nebula"
	Belt   Kind = "belt"
	// Membership is not an entity: it is the place in a group of the system with the same id.
	Membership Kind = "membership"
)

// Entities are the kinds that the state has a map of.
var Entities = []Kind{Body, Group, Field, Disk, Nebula, Belt}

// Hosted are the kinds that are centred on a body.
var Hosted = []Kind{Field, Disk, Belt}

// Key names a node.
type Key struct {
	Kind Kind
	ID   string
}

// Node is one stored row. It is never changed once made, so it can be shared.
type Node struct {
	Key
	// Parent is the group of a group or membership, and the body of anything else. It is "" for none.
	Parent string
	// Rank orders a list. It is 0 for a node in none, which a rogue planet may be.
	Rank int64
	// Doc is the entity's JSON. A body's or group's has a null parent and no children.
	Doc []byte
	// Entry is the node's item in its group's children, if that has unknown fields.
	Entry []byte
}

// IsSystem reports whether the node is a body in rootIds.
func (n *Node) IsSystem() bool { return n.Kind == Body && n.Parent == "" && n.Rank != 0 }

func same(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Parent == b.Parent && a.Rank == b.Rank && bytes.Equal(a.Doc, b.Doc) && bytes.Equal(a.Entry, b.Entry)
}

// Source reads the stored nodes of one universe, in any order.
type Source interface {
	Find(kind Kind, ids []string) ([]*Node, error)
	Under(kind Kind, parents []string) ([]*Node, error)
	// After returns up to limit of the nodes under parent that rank above rank.
	After(kind Kind, parent string, rank int64, limit int) ([]*Node, error)
	All(kind Kind) ([]*Node, error)
	// Near returns a bounded number of nodes, those whose ids sort closest to key's.
	Near(key Key) ([]*Node, error)
}

// Empty is the [Source] of a universe with nothing in it.
type Empty struct{}

// Find returns nothing.
func (Empty) Find(Kind, []string) ([]*Node, error) { return nil, nil }

// Under returns nothing.
func (Empty) Under(Kind, []string) ([]*Node, error) { return nil, nil }

// After returns nothing.
func (Empty) After(Kind, string, int64, int) ([]*Node, error) { return nil, nil }

// All returns nothing.
func (Empty) All(Kind) ([]*Node, error) { return nil, nil }

// Near returns nothing.
func (Empty) Near(Key) ([]*Node, error) { return nil, nil }
