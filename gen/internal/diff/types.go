package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
)

// typeWalk goes down two versions of a type side by side, for what their
// schemas' values do not show: Go names, aliases and deprecation.
type typeWalk struct {
	*differ
	subject string
	input   bool
	// renamed is set under a tool that was renamed and kept its old name as an alias. Its types' names follow it.
	renamed bool
	seen    map[[2]*ir.Type]bool
}

func (w typeWalk) goName(pos diag.Pos, kind, before, after string, meant bool) {
	if before != after {
		line := fmt.Sprintf("the Go %s %s is now %s", kind, before, after)
		w.record(changeKey{what: line}, !meant, pos, "go-name-changed", Use{Line: line})
	}
}

func qualified(t *ir.Type, name string) string { return t.Package.Name + "." + name }

func (w typeWalk) walk(before, after *ir.Type, pointer string) {
	if before == nil || after == nil || w.seen[[2]*ir.Type{before, after}] {
		return
	}
	w.seen[[2]*ir.Type{before, after}] = true
	switch {
	case before.Kind == ir.Nullable && after.Kind != ir.Nullable:
		w.walk(before.Elem, after, pointer)
	case before.Kind != ir.Nullable && after.Kind == ir.Nullable:
		w.walk(before, after.Elem, pointer)
	case before.GoType != after.GoType && after.Schema != nil:
		w.note(true, after.Schema.Pos, "go-type-changed", pointer, "", "its Go type is now "+cmp.Or(after.GoType.String(), "the default one"))
	case before.Kind == after.Kind:
		if after.Named() {
			w.goName(after.Schema.Pos, "type", qualified(before, before.Name), qualified(after, after.Name), w.renamed)
		}
		w.walk(before.Elem, after.Elem, pointer+"/*")
		w.fields(before, after, pointer)
		w.members(before, after, pointer)
	}
}

func (w typeWalk) note(breaking bool, pos diag.Pos, rule, pointer, property, what string) {
	w.shared(w.subject, rule, change{pos: pos, pointer: pointer, property: property, what: what, breaking: breaking})
}

func (w typeWalk) fields(before, after *ir.Type, pointer string) {
	for _, old := range before.Fields {
		field := after.Called(old.Name)
		if field == nil {
			continue
		}
		at := pointer + "/" + field.Name
		if old.Const == nil && field.Const == nil && old.GoName != field.GoName {
			w.goName(field.Pos, "field", qualified(after, after.Name+"."+old.GoName), qualified(after, after.Name+"."+field.GoName), old.Name != field.Name)
		}
		for _, key := range slices.Sorted(maps.Keys(old.Tags)) {
			if tag := field.Tags[key]; tag != old.Tags[key] {
				w.note(true, field.Pos, "go-tag-changed", at, field.Name, fmt.Sprintf("its %s tag went from %q to %q", key, old.Tags[key], tag))
			}
		}
		if field.Deprecated() && !old.Deprecated() {
			w.note(false, field.Pos, "property-deprecated", at, field.Name, "the property is now deprecated")
		}
		for _, alias := range old.Aliases {
			if w.input && after.Called(alias) != field {
				w.note(true, field.Pos, "alias-removed", at, field.Name, fmt.Sprintf("it can no longer be given as %q", alias))
			}
		}
		below := w
		below.renamed = w.renamed || old.Name != field.Name
		below.walk(old.Type, field.Type, at)
	}
}

// members compares enum constants and variants. Those that follow a type's new name are part of that change.
func (w typeWalk) members(before, after *ir.Type, pointer string) {
	for _, old := range before.Constants {
		if i := slices.IndexFunc(after.Constants, func(c ir.Constant) bool { return c.Value == old.Value }); i >= 0 && before.Name == after.Name {
			w.goName(after.Schema.Pos, "constant", qualified(after, old.GoName), qualified(after, after.Constants[i].GoName), false)
		}
	}
	for _, old := range before.Variants {
		// Untagged variants have nothing but their names to pair them.
		if i := slices.IndexFunc(after.Variants, func(v *ir.Variant) bool { return v.Tag == old.Tag && (v.Tag != "" || v.Label == old.Label) }); i >= 0 {
			w.walk(old.Type, after.Variants[i].Type, pointer)
		}
	}
}
