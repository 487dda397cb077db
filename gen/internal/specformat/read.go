// Package specformat is the format of spec files: its schema, the Go types
// that are generated from that, and where each value was written. Start at [Read].
package specformat

import (
	"reflect"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

//go:generate go run ./typegen

// Places says where the values that [Read] filled in were written. A value is named by its address, as in Of(&tool.Name).
type Places map[any]place

type place struct {
	pos   diag.Pos
	given bool
}

// key names a map's key, which has no address.
type key struct {
	of   any
	name string
}

// Of returns a value's place, or that of the object that lacks it.
func (p Places) Of(address any) diag.Pos { return p[address].pos }

// OfKey returns the place of one of a map's keys.
func (p Places) OfKey(address any, name string) diag.Pos { return p[key{address, name}].pos }

// Has reports whether a value was written, rather than left to its default.
func (p Places) Has(address any) bool { return p[address].given }

// Read checks a file against the format of T, which is one of the [Kinds], and
// returns what is sound of it, or nil if nothing is. Faults are added to findings.
func Read[T any](node *tree.Node, places Places, findings *diag.List) *T {
	kind := strings.ToLower(reflect.TypeFor[T]().Name())
	if !check(kind, node, findings) {
		return nil
	}
	file := new(T)
	places.fill(reflect.ValueOf(file).Elem(), node, format().Get("definitions").Get(kind), node.Pos)
	return file
}

// fill sets v from node, or from its rule's default if node is nil. Within is the place of what holds it.
func (p Places) fill(v reflect.Value, node, rule *tree.Node, within diag.Pos) {
	at := place{pos: within}
	if node != nil {
		at = place{node.Pos, true}
	} else {
		node = rule.Get("default")
	}
	address := v.Addr().Interface()
	p[address] = at
	if free, ok := address.(**tree.Node); ok {
		*free = node
		return
	}
	if node == nil && v.Kind() != reflect.Struct {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(node.Str())
	case reflect.Bool:
		v.SetBool(node.True())
	case reflect.Int64:
		v.SetInt(schema.Rat(node).Num().Int64())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		p.fill(v.Elem(), node, rule, at.pos)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(node.Items), len(node.Items)))
		for i, item := range node.Items {
			p.fill(v.Index(i), item, ruleBelow(rule, ""), at.pos)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, member := range node.Members {
			value := reflect.New(v.Type().Elem()).Elem()
			p.fill(value, member.Value, ruleBelow(rule, member.Key), at.pos)
			v.SetMapIndex(reflect.ValueOf(member.Key), value)
			p[key{address, member.Key}] = place{member.Pos, true}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name := field.Tag.Get("json")
			p.fill(value, node.Get(name), ruleBelow(rule, name), at.pos)
		}
	}
}
