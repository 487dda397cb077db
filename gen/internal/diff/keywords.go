package diff

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// keywords holds each of outer's keywords against inner.
func (c *comparison) keywords(outer, inner *schema.Schema, pointer string) {
	for _, keyword := range outer.Keywords {
		if !keyword.Asserts() && (keyword.Name != "x-near-miss" || keyword.Value.Text != "refuse") {
			continue
		}
		switch name := keyword.Name; name {
		case "type", "enum", "const", "properties", "required", "additionalProperties", "items", "prefixItems", "patternProperties":
		case "propertyNames":
			c.covers(keyword.Sub, subOrAnything(inner, name).Flat().Only(schema.String), pointer+"/(key)")
		default:
			if !implies(inner, outer, name) {
				is, was := strings.TrimSpace(name+" "+scalar(keyword.Value)), cmp.Or(scalar(inner.Value(name)), "not set")
				if keyword.Value == nil || keyword.Value.Kind >= tree.Array {
					was = "different or not set"
				}
				c.gap(outer, inner, pointer, fmt.Sprintf("there is now %s (it was %s)", is, was), fmt.Sprintf("there was %s (it is now %s)", is, was))
			}
		}
	}
	if outer.Kinds()&inner.Kinds()&schema.Object != 0 {
		c.object(outer, inner, pointer)
		c.patterns(outer, inner, pointer)
	}
	if unsigned(inner) && outer.Kinds() == schema.Integer && !unsigned(outer) && !outer.Has("x-go-type") && !implies(inner, signedRange(outer), "maximum") {
		c.missing(outer, inner, pointer, "an integer beyond the signed range")
	}
	if outer.Has("items", "prefixItems") {
		c.items(outer, inner, pointer)
	}
}

func unsigned(s *schema.Schema) bool { return s.Text("format") == "uint64" }

// signedRange is the bound that a decoder puts on an integer of no format.
func signedRange(s *schema.Schema) *schema.Schema {
	return s.With(schema.Keyword{Name: "maximum", Value: tree.NewNumber(strconv.FormatInt(math.MaxInt64, 10))})
}

// items compares two arrays place by place, since items applies only past prefixItems.
func (c *comparison) items(outer, inner *schema.Schema, pointer string) {
	at := func(s *schema.Schema, i int) *schema.Schema {
		if prefix := s.Get("prefixItems").List; i < len(prefix) {
			return prefix[i]
		}
		return subOrAnything(s, "items")
	}
	rest := max(len(outer.Get("prefixItems").List), len(inner.Get("prefixItems").List))
	for i := range min(rest+1, inner.Count("maxItems", rest+1)) {
		step := strconv.Itoa(i)
		if i == rest {
			step = "*"
		}
		if wanted := at(outer, i); wanted.Flat().Asserts() {
			c.covers(wanted, at(inner, i), pointer+"/"+step)
		}
	}
}

// patterns compares patternProperties. The keys of a pattern that is gone fall to additionalProperties.
func (c *comparison) patterns(outer, inner *schema.Schema, pointer string) {
	find := func(s *schema.Schema, pattern string) *schema.Schema {
		patterns := s.Get("patternProperties").Named
		if i := slices.IndexFunc(patterns, func(p schema.Named) bool { return p.Name == pattern }); i >= 0 {
			return patterns[i].Schema
		}
		return nil
	}
	for _, pattern := range outer.Get("patternProperties").Named {
		if same := find(inner, pattern.Name); same != nil {
			c.covers(pattern.Schema, same, pointer+"/"+pattern.Name)
		} else if !inner.Closed() || inner.Has("patternProperties") || declaresMatch(inner, pattern.Name) {
			c.gap(outer, inner, pointer, "there is now a rule for keys that match "+pattern.Name, "there was a rule for keys that match "+pattern.Name)
		}
	}
	for _, pattern := range inner.Get("patternProperties").Named {
		if additional := outer.Get("additionalProperties").Sub; additional != nil && find(outer, pattern.Name) == nil {
			c.covers(additional, pattern.Schema, pointer+"/"+pattern.Name)
		}
	}
}

func declaresMatch(s *schema.Schema, pattern string) bool {
	compiled, err := regexp.Compile(schema.GoPattern(pattern))
	return err != nil || slices.ContainsFunc(s.Properties(), func(p schema.Named) bool { return compiled.MatchString(p.Name) })
}

func scalar(value *tree.Node) string {
	if value == nil || value.Kind >= tree.Array {
		return ""
	}
	return value.JSON()
}

func subOrAnything(s *schema.Schema, keyword string) *schema.Schema {
	if sub := s.Get(keyword).Sub; sub != nil {
		return sub
	}
	return s.Anything()
}

func sameKeyword(a, b *schema.Schema, name string) bool {
	if !a.Has(name) || !b.Has(name) {
		return a.Has(name) == b.Has(name)
	}
	return tree.Equal(a.Anything().With(a.Get(name)).Exact(), b.Anything().With(b.Get(name)).Exact())
}

// widerFormats lists, for a format, those that take all its values.
var widerFormats = map[string][]string{"uri": {"uri-reference", "iri", "iri-reference"}, "uri-reference": {"iri-reference"}, "iri": {"iri-reference"}}

// implies reports whether every value that inner allows meets one of outer's keywords.
func implies(inner, outer *schema.Schema, name string) bool {
	limit := outer.Value(name)
	switch name {
	case "minProperties":
		return max(inner.Count(name, 0), len(inner.Required())) >= outer.Count(name, 0)
	case "contains":
		return sameKeyword(inner, outer, name) && inner.Count("minContains", 1) >= outer.Count("minContains", 1)
	case "minContains":
		return inner.Count(name, 1) >= outer.Count(name, 1)
	case "dependentRequired":
		return !slices.ContainsFunc(limit.Fields(), func(rule tree.Member) bool {
			given := slices.Concat(inner.Required(), inner.Value(name).Get(rule.Key).Strings())
			return slices.ContainsFunc(rule.Value.Strings(), func(needed string) bool { return !slices.Contains(given, needed) })
		})
	case "format":
		return sameKeyword(inner, outer, name) || (inner.Get(name).Asserts() && slices.Contains(widerFormats[inner.Text(name)], limit.Text))
	case "minLength", "minItems":
		return inner.Count(name, 0) >= outer.Count(name, 0)
	case "maxLength", "maxItems", "maxProperties", "maxContains":
		return inner.Has(name) && schema.Rat(inner.Value(name)).Cmp(schema.Rat(limit)) <= 0
	case "minimum", "exclusiveMinimum":
		return bounded(inner, "minimum", "exclusiveMinimum", 1, schema.Rat(limit), name != "minimum")
	case "maximum", "exclusiveMaximum":
		return bounded(inner, "maximum", "exclusiveMaximum", -1, schema.Rat(limit), name != "maximum")
	case "multipleOf":
		if inner.Kinds()&schema.Fraction == 0 && new(big.Rat).Inv(schema.Rat(limit)).IsInt() {
			return true
		}
		return inner.Has(name) && new(big.Rat).Quo(schema.Rat(inner.Value(name)), schema.Rat(limit)).IsInt()
	case "uniqueItems":
		return !limit.True() || inner.Value(name).True()
	}
	return sameKeyword(inner, outer, name)
}

// bounded reports whether s keeps numbers on the given side of limit; strictly so if exclusive.
func bounded(s *schema.Schema, inclusiveKeyword, exclusiveKeyword string, side int, limit *big.Rat, exclusive bool) bool {
	within := func(bound *big.Rat, reachable bool) bool {
		order := bound.Cmp(limit) * side
		return order > 0 || (order == 0 && (!reachable || !exclusive))
	}
	if s.Has(inclusiveKeyword) && within(schema.Rat(s.Value(inclusiveKeyword)), true) {
		return true
	}
	bound := schema.Rat(s.Value(exclusiveKeyword))
	if s.Kinds()&schema.Fraction == 0 && bound.IsInt() {
		return s.Has(exclusiveKeyword) && within(bound.Add(bound, big.NewRat(int64(side), 1)), true)
	}
	return s.Has(exclusiveKeyword) && within(bound, false)
}

// object compares properties. By convention a new optional property is safe on
// either side and a removed one is not, whatever additionalProperties says.
func (c *comparison) object(outer, inner *schema.Schema, pointer string) {
	for _, name := range outer.Required() {
		other := c.counterpart(outer, inner, name)
		if removed := !c.narrowing && other.Schema == nil && outer.Property(name) != nil; !inner.Requires(cmp.Or(other.Name, name)) && !removed {
			c.requirement(outer, inner, pointer, name)
		}
	}
	for _, property := range inner.Properties() {
		at, other := pointer+"/"+property.Name, c.counterpart(inner, outer, property.Name)
		switch {
		case !c.input && property.Schema.WriteOnly():
		case other.Schema != nil:
			if other.Name != property.Name && c.narrowing {
				c.changes = append(c.changes, change{pos: other.Pos, pointer: at, kind: "property-renamed", what: fmt.Sprintf("it is now %q, and its old name is still read", other.Name)})
			}
			c.covers(other.Schema, property.Schema, at)
			c.defaults(other.Schema.Flat(), property.Schema.Flat(), at, inner.Requires(property.Name))
		case c.narrowing:
			c.changes = append(c.changes, change{pos: outer.Pos, origin: property.Pos, pointer: at, kind: "property-removed", what: "the property was removed", breaking: true})
		case !c.input || !inner.Requires(property.Name):
			c.changes = append(c.changes, change{pos: property.Pos, pointer: at, kind: "property-added", what: "the property was added"})
		}
	}
	additional := outer.Get("additionalProperties").Sub
	switch {
	case inner.Closed() || additional == nil || !additional.Flat().Asserts():
	case outer.Closed():
		c.gap(outer, inner, pointer, "unknown properties are no longer allowed", "unknown properties are now allowed")
		// A reader of results has to put up with new properties in any case.
		c.changes[len(c.changes)-1].breaking = c.narrowing && c.input
	default:
		c.covers(additional, subOrAnything(inner, "additionalProperties"), pointer+"/*")
	}
	c.newlyTyped(outer, inner, pointer)
}

// counterpart finds in to the property that from calls name. In an input it may have been renamed, with an alias.
func (c *comparison) counterpart(from, to *schema.Schema, name string) schema.Named {
	names := []string{name}
	if property := from.Property(name); property != nil && c.input {
		names = append(names, property.Aliases()...)
	}
	for _, candidate := range names {
		if other := to.Called(candidate); other.Schema != nil && (c.input || (other.Name == name && !other.Schema.WriteOnly())) {
			return other
		}
	}
	return schema.Named{}
}

// newlyTyped catches a map whose key becomes a property that takes less than the map's values did.
func (c *comparison) newlyTyped(outer, inner *schema.Schema, pointer string) {
	values := inner.Get("additionalProperties").Sub
	if values == nil || inner.Closed() || !values.Flat().Asserts() {
		return
	}
	for _, property := range slices.DeleteFunc(slices.Clone(outer.Properties()), func(p schema.Named) bool { return inner.Property(p.Name) != nil }) {
		c.covers(property.Schema, values, pointer+"/"+property.Name)
	}
}

// defaults reports a changed default, since a call that leaves the property out then does something else.
func (c *comparison) defaults(after, before *schema.Schema, pointer string, required bool) {
	if was := before.Value("default"); c.narrowing && c.input && !required && was != nil && !tree.Equal(was, after.Value("default")) {
		what := fmt.Sprintf("the default was %s, and is now %s", was.JSON(), cmp.Or(after.Value("default").JSON(), "not set"))
		c.changes = append(c.changes, change{pos: after.Pos, pointer: pointer, property: path.Base(pointer), kind: "default-changed", what: what, breaking: true})
	}
}
