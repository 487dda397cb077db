package graph

import (
	"bytes"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
)

// Type converts between the nodes of one kind and their entities.
type Type[T any] struct {
	Kind Kind
	// HostField names the field that [Type.Host] reads, for the kinds in [Hosted].
	HostField string
	ID        func(*T) string
	Host      func(*T) string

	decode func(*codec.Decoder, *T)
	encode func(*codec.Encoder, *T)
	// link sets the parent of a body or group, and empties its children.
	link func(entity *T, parent *string)
}

// The type of each kind of entity.
var (
	Bodies = Type[shared.Body]{
		Kind: Body, decode: shared.DecodeBody, encode: shared.EncodeBody,
		ID:   func(b *shared.Body) string { return b.ID },
		link: func(b *shared.Body, parent *string) { b.ParentID, b.Children = parent, nil },
	}
	Groups = Type[shared.Group]{
		Kind: Group, decode: shared.DecodeGroup, encode: shared.EncodeGroup,
		ID:   func(g *shared.Group) string { return g.ID },
		link: func(g *shared.Group, parent *string) { g.ParentGroupID, g.Children = parent, nil },
	}
	Fields = Type[shared.Field]{
		Kind: Field, decode: shared.DecodeField, encode: shared.EncodeField, HostField: "hostStarId",
		ID:   func(f *shared.Field) string { return f.ID },
		Host: func(f *shared.Field) string { return f.HostStarID },
	}
	Disks = Type[shared.Disk]{
		Kind: Disk, decode: shared.DecodeDisk, encode: shared.EncodeDisk, HostField: "centralStarId",
		ID:   func(d *shared.Disk) string { return d.ID },
		Host: func(d *shared.Disk) string { return d.CentralStarID },
	}
	Belts = Type[shared.Belt]{
		Kind: Belt, decode: shared.DecodeBelt, encode: shared.EncodeBelt, HostField: "parentId",
		ID:   func(b *shared.Belt) string { return b.ID },
		Host: func(b *shared.Belt) string { return b.ParentID },
	}
	Nebulae = Type[shared.Nebula]{
		Kind: Nebula, decode: shared.DecodeNebula, encode: shared.EncodeNebula,
		ID: func(n *shared.Nebula) string { return n.ID },
	}
)

// Get returns an entity, or nil. A body or group comes without its children.
func (t Type[T]) Get(d *Draft, id string) *T {
	node := d.Node(t.Kind, id)
	if node == nil {
		return nil
	}
	return t.Of(d, node)
}

// Of returns a node's entity. A body or group comes without its children.
func (t Type[T]) Of(d *Draft, node *Node) *T {
	entity := t.Decode(d, node.Doc)
	if t.link != nil {
		t.link(entity, OrNull(node.Parent))
	}
	return entity
}

// Decode reads JSON that came from valid values.
func (t Type[T]) Decode(d *Draft, doc []byte) *T { return Decode(d, doc, t.decode) }

// Encode returns an entity's JSON.
func (t Type[T]) Encode(d *Draft, entity *T) []byte { return Encode(d, entity, t.encode) }

// Node returns the node of an entity. That of a body or group is in no list yet.
func (t Type[T]) Node(d *Draft, entity T) Node {
	node := Node{Key: Key{t.Kind, t.ID(&entity)}}
	if t.link != nil {
		t.link(&entity, nil)
	}
	if t.Host != nil {
		node.Parent = t.Host(&entity)
	}
	// A copy has no spare capacity, which would last as long as the draft.
	node.Doc = bytes.Clone(t.Encode(d, &entity))
	return node
}

// Put stores an entity. A body or group must exist, and keeps its place.
func (t Type[T]) Put(d *Draft, entity *T) {
	node := t.Node(d, *entity)
	if old := d.Node(t.Kind, node.ID); old != nil && t.link != nil {
		node.Parent, node.Rank, node.Entry = old.Parent, old.Rank, old.Entry
	}
	d.Set(node.Key, &node)
}

// Decode reads JSON that was valid when it was written, so that no later rule can refuse it.
func Decode[T any](d *Draft, doc []byte, decode func(*codec.Decoder, *T)) *T {
	d.spend(len(doc))
	value := new(T)
	if _, err := codec.Unmarshal(doc, value, decode, codec.Options{Trusted: true}); err != nil {
		d.fail(unreadable(err))
	}
	return value
}

func unreadable(cause error) error {
	return fmt.Errorf("a stored entity cannot be read, so the store may be damaged (%w); run `tenon restore` on a backup", cause)
}

// Encode returns a value's JSON.
func Encode[T any](d *Draft, value *T, encode func(*codec.Encoder, *T)) []byte {
	doc, err := codec.Marshal(value, encode)
	d.spend(len(doc))
	if err != nil {
		d.fail(err)
	}
	return doc
}

// OrNull returns nil for "", as the state has it for no parent.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// MemberKey returns the key of the node that holds a member's place.
func MemberKey(member shared.Member) Key {
	if member.Type == shared.MemberTypeGroup {
		return Key{Group, member.ID}
	}
	return Key{Membership, member.ID}
}

// Entry returns the [Node.Entry] for a member.
func (d *Draft) Entry(member shared.Member) []byte {
	if len(member.Extra) == 0 {
		return nil
	}
	return Encode(d, &member, shared.EncodeMember)
}

// Member returns a group's or membership's item in the children of its group.
func (d *Draft) Member(node *Node) shared.Member {
	switch {
	case len(node.Entry) > 0:
		return *Decode(d, node.Entry, shared.DecodeMember)
	case node.Kind == Group:
		return shared.Member{ID: node.ID, Type: shared.MemberTypeGroup}
	}
	return shared.Member{ID: node.ID, Type: shared.MemberTypeSystem}
}

// Children returns a group's list of members.
func (d *Draft) Children(group string) []shared.Member {
	members := []shared.Member{}
	for _, node := range d.Members(group) {
		members = append(members, d.Member(node))
	}
	return members
}
