// Package tree holds a YAML or JSON document with its key order, exact numbers
// and the place of every value. Start at [Node].
package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
)

// Kind is a JSON type.
type Kind int

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Node is one value. Its read methods treat a nil Node as an absent value.
type Node struct {
	Kind Kind
	// Text is a string's value, or the JSON spelling of any other scalar.
	Text    string
	Items   []*Node
	Members []Member
	Pos     diag.Pos
}

// Member is an object's key and value. Pos is the key's.
type Member struct {
	Key   string
	Value *Node
	Pos   diag.Pos
}

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewBool returns a boolean.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns a number from its JSON spelling.
func NewNumber(text string) *Node { return &Node{Kind: Number, Text: text} }

// NewArray returns an array.
func NewArray(items ...*Node) *Node { return &Node{Kind: Array, Items: items} }

// NewObject returns an empty object.
func NewObject() *Node { return &Node{Kind: Object} }

// NewStrings returns an array of strings.
func NewStrings(values ...string) *Node {
	array := NewArray()
	for _, value := range values {
		array.Items = append(array.Items, NewString(value))
	}
	return array
}

// Is reports whether the value is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Fields returns an object's members.
func (n *Node) Fields() []Member {
	if n == nil {
		return nil
	}
	return n.Members
}

// Elements returns an array's items.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	for _, member := range n.Fields() {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// Keys returns an object's keys in order.
func (n *Node) Keys() []string {
	var keys []string
	for _, member := range n.Fields() {
		keys = append(keys, member.Key)
	}
	return keys
}

// Str returns a scalar's text, or "" for null and anything else.
func (n *Node) Str() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Text
}

// Strings returns the text of each item of an array.
func (n *Node) Strings() []string {
	var values []string
	for _, item := range n.Elements() {
		values = append(values, item.Str())
	}
	return values
}

// True reports whether the value is true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Set replaces or appends a member, and returns the object. A nil value changes nothing.
func (n *Node) Set(key string, value *Node) *Node {
	if value == nil {
		return n
	}
	if i := slices.IndexFunc(n.Members, func(m Member) bool { return m.Key == key }); i >= 0 {
		n.Members[i].Value = value
	} else {
		n.Members = append(n.Members, Member{Key: key, Value: value, Pos: value.Pos})
	}
	return n
}

// Delete removes a member and returns its value, or nil.
func (n *Node) Delete(key string) *Node {
	value := n.Get(key)
	if value != nil {
		n.Members = slices.DeleteFunc(n.Members, func(m Member) bool { return m.Key == key })
	}
	return value
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Items, clone.Members = slices.Clone(n.Items), slices.Clone(n.Members)
	for i, item := range n.Items {
		clone.Items[i] = item.Clone()
	}
	for i, member := range n.Members {
		clone.Members[i].Value = member.Value.Clone()
	}
	return &clone
}

// Walk visits the value and all within it, parents first.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, item := range n.Items {
		item.Walk(visit)
	}
	for _, member := range n.Members {
		member.Value.Walk(visit)
	}
}

// Child returns an object's member or an array's item, or nil.
func (n *Node) Child(step string) *Node {
	if i, err := strconv.Atoi(step); err == nil && n.Is(Array) && 0 <= i && i < len(n.Items) {
		return n.Items[i]
	}
	return n.Get(step)
}

// Follow goes down a JSON Pointer. If it leads nowhere, it returns the last value reached and the step that failed.
func (n *Node) Follow(pointer string) (reached *Node, failed string, ok bool) {
	for _, step := range Steps(pointer) {
		child := n.Child(step)
		if child == nil {
			return n, step, false
		}
		n = child
	}
	return n, "", true
}

// Steps splits a JSON Pointer.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}
