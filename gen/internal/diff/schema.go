package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// change is one difference between two schemas.
type change struct {
	pos     diag.Pos
	pointer string
	// property is set for a change to one of the properties of the object at pos, and origin to where a removed one was.
	property string
	origin   diag.Pos
	// kind is narrowed or widened, or changed if it is neither.
	kind     string
	what     string
	breaking bool
}

func (c change) at() string {
	if c.pointer == "" {
		return ""
	}
	return ", at " + c.pointer
}

// compareSchemas looks for values that only one of two schemas allows, in both directions.
func compareSchemas(before, after *schema.Schema, input bool) []change {
	shown := (*schema.Schema).AdvertisedResult
	if input {
		shown = (*schema.Schema).Advertised
	}
	if tree.Equal(shown(before), shown(after)) && tree.Equal(before.Exact(), after.Exact()) {
		return nil
	}
	narrowed := comparison{narrowing: true, input: input, open: map[[2]*schema.Schema]bool{}}
	narrowed.covers(after, before, "")
	widened := comparison{input: input, open: map[[2]*schema.Schema]bool{}}
	widened.covers(before, after, "")
	return append(narrowed.changes, widened.changes...)
}

// comparison looks for values that the inner schema allows and the outer does
// not. Where it cannot show that there are none, it reports a change.
type comparison struct {
	// narrowing says that the outer schema is the new one.
	narrowing, input bool
	open             map[[2]*schema.Schema]bool
	changes          []change
}

// pick returns its first argument if the outer schema is the new one, and otherwise its second.
func pick[T any](c *comparison, narrowing, widening T) T {
	if c.narrowing {
		return narrowing
	}
	return widening
}

// gap reports values that only the inner schema allows. That breaks an input if it is the old one, and an output if it is the new.
func (c *comparison) gap(outer, inner *schema.Schema, pointer, ifNarrowing, ifWidening string) {
	c.changes = append(c.changes, change{
		pos: pick(c, outer, inner).Pos, pointer: pointer, kind: pick(c, "narrowed", "widened"),
		what: pick(c, ifNarrowing, ifWidening), breaking: c.narrowing == c.input,
	})
}

// requirement is a gap that is about one property's presence.
func (c *comparison) requirement(outer, inner *schema.Schema, pointer, name string) {
	c.gap(outer, inner, pointer+"/"+name, "it is now required", "it is no longer required")
	c.changes[len(c.changes)-1].property = name
}

func (c *comparison) missing(outer, inner *schema.Schema, pointer, what string) {
	c.gap(outer, inner, pointer, what+" is no longer allowed", what+" is now allowed")
}

func (c *comparison) covers(outer, inner *schema.Schema, pointer string) {
	outer, inner = outer.Flat(), inner.Flat()
	if !c.open[[2]*schema.Schema{outer.Identity, inner.Identity}] && c.losesToOverlap(outer, inner) {
		c.missing(outer, inner, pointer, "a value that fits several alternatives")
	}
	c.coversParts(outer, inner, pointer)
}

// coversParts is covers, reading oneOf as anyOf.
func (c *comparison) coversParts(outer, inner *schema.Schema, pointer string) {
	outer, inner = outer.Flat(), inner.Flat()
	pair := [2]*schema.Schema{outer.Identity, inner.Identity}
	if c.open[pair] || inner.Kinds() == 0 {
		return
	}
	c.open[pair] = true
	defer delete(c.open, pair)
	if values, listed := enumerate(outer, inner); listed {
		c.coversValues(outer, inner, values, pointer)
		return
	}
	// Where both have the same alternatives beside other keywords, they are a rule like any other.
	sameRule := outer.Has("properties") && sameKeyword(outer, inner, "oneOf") && sameKeyword(outer, inner, "anyOf")
	if parts := split(inner); !sameRule && (len(parts) > 1 || inner.Has("oneOf", "anyOf")) {
		for _, part := range parts {
			c.coversParts(outer, part, pointer)
		}
		return
	}
	if !sameRule && outer.Has("oneOf", "anyOf") {
		c.coversByOne(outer, inner, pointer)
		return
	}
	if lost := inner.Kinds() &^ outer.Kinds(); lost != 0 {
		c.missing(outer, inner, pointer, inner.Only(lost).Without("minimum", "maximum").Describe())
	}
	if _, listed := outer.Values(); listed && inner.Kinds() != schema.Null {
		c.gap(outer, inner, pointer, "it must now be "+outer.Describe(), "it is no longer only "+outer.Describe())
	}
	if shared := inner.Kinds() & outer.Kinds(); shared != 0 {
		c.keywords(outer.Only(outer.Kinds()&widen(shared)), inner, pointer)
	}
}

// enumerate lists a schema's values: those that it names, or, where outer names its own, a boolean's or a short range's.
func enumerate(outer, inner *schema.Schema) (values []*tree.Node, listed bool) {
	const shortRange = 64
	if values, listed = inner.Values(); listed || !outer.Has("enum") {
		return values, listed
	}
	if inner.Kinds() == schema.Boolean {
		return []*tree.Node{tree.NewBool(false), tree.NewBool(true)}, true
	}
	low, lowErr := strconv.ParseInt(inner.Text("minimum"), 10, 32)
	high, highErr := strconv.ParseInt(inner.Text("maximum"), 10, 32)
	if inner.Kinds() != schema.Integer || lowErr != nil || highErr != nil || high-low > shortRange {
		return nil, false
	}
	for n := low; n <= high; n++ {
		values = append(values, tree.NewNumber(strconv.FormatInt(n, 10)))
	}
	return values, true
}

func widen(kinds schema.Kinds) schema.Kinds {
	if kinds&schema.Number != 0 {
		return kinds | schema.Number
	}
	return kinds
}

func (c *comparison) coversValues(outer, inner *schema.Schema, values []*tree.Node, pointer string) {
	if tree.Equal(outer.Exact(), inner.Exact()) {
		return
	}
	for _, value := range values {
		if len(ir.Faults(outer, value)) > 0 && len(ir.Faults(inner, value)) == 0 {
			c.missing(outer, inner, pointer, value.JSON())
		}
	}
}

// split returns schemas that together allow what s does: its alternatives, or else its types.
func split(s *schema.Schema) []*schema.Schema {
	var parts []*schema.Schema
	for _, keyword := range []string{"oneOf", "anyOf"} {
		for _, branch := range s.Get(keyword).List {
			if common := s.Without(keyword); common.Without("type").Asserts() || branch.Kinds()&^common.Declared() != 0 {
				branch = schema.Join(common, branch)
			}
			parts = append(parts, branch)
		}
		if parts != nil {
			return parts
		}
	}
	for _, kind := range s.Kinds().Split() {
		parts = append(parts, s.Only(kind))
	}
	return parts
}

// tagOf names a variant by its first required constant, or is "".
func tagOf(s *schema.Schema) string {
	s = s.Flat()
	for _, property := range s.Properties() {
		if values, _ := property.Schema.Flat().Values(); len(values) == 1 && s.Requires(property.Name) {
			return fmt.Sprintf("%s %s", property.Name, values[0].JSON())
		}
	}
	return ""
}

// coversByOne compares inner with the one of outer's alternatives that is most like it.
func (c *comparison) coversByOne(outer, inner *schema.Schema, pointer string) {
	var best *comparison
	tag := tagOf(inner)
	for _, branch := range split(outer) {
		if other := tagOf(branch); branch.Kinds()&inner.Kinds() == 0 || (tag != "" && other != "" && other != tag) {
			continue
		}
		trial := &comparison{narrowing: c.narrowing, input: c.input, open: c.open}
		trial.covers(branch, inner, pointer)
		if best == nil || cmp.Or(trial.breaks()-best.breaks(), len(trial.changes)-len(best.changes)) < 0 {
			best = trial
		}
	}
	switch {
	case best != nil:
		c.changes = append(c.changes, best.changes...)
	case tag != "":
		c.missing(outer, inner, pointer, "the variant with "+tag)
	default:
		c.missing(outer, inner, pointer, inner.Describe())
	}
}

func (c *comparison) breaks() int {
	return len(slices.DeleteFunc(slices.Clone(c.changes), func(ch change) bool { return !ch.breaking }))
}
