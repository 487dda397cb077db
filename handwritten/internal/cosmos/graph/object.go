package graph

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Object is the members of a JSON object, in order.
type Object []codec.Member

// Split returns the members of an encoded object.
func (d *Draft) Split(doc []byte) Object {
	d.spend(2*len(doc) + memberCost)
	var object Object
	decoder := json.NewDecoder(bytes.NewReader(doc))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var name json.Token
		var value json.RawMessage
		if name, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
			object = append(object, codec.Member{Name: fmt.Sprint(name), Value: value})
		}
	}
	d.spend(len(object) * memberCost)
	if err != nil {
		d.fail(unreadable(err))
	}
	return object
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) json.RawMessage { return codec.Extra(o).Get(name) }

// Map returns the members' values by name.
func (o Object) Map() map[string][]byte {
	values := make(map[string][]byte, len(o))
	for _, member := range o {
		values[member.Name] = member.Value
	}
	return values
}

// Merge returns the object with each member of patch in place of its own.
func (o Object) Merge(patch Object) Object {
	merged := slices.Clone(o)
	index := make(map[string]int, len(o))
	for i, member := range o {
		index[member.Name] = i
	}
	for _, member := range patch {
		if i, ok := index[member.Name]; ok {
			merged[i] = member
		} else {
			merged = append(merged, member)
		}
	}
	return merged
}

// JSON returns the encoded object.
func (o Object) JSON() []byte {
	doc := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			doc = append(doc, ',')
		}
		name, _ := json.Marshal(member.Name) // A string always encodes.
		doc = append(append(append(doc, name...), ':'), member.Value...)
	}
	return append(doc, '}')
}
