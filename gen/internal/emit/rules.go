package emit

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

// jsonKinds pairs the codec's kinds with the schema's.
var jsonKinds = []struct {
	name  string
	kinds schema.Kinds
}{
	{"String", schema.String}, {"Number", schema.Number}, {"Boolean", schema.Boolean},
	{"Array", schema.Array}, {"Object", schema.Object}, {"Null", schema.Null},
}

func kindSet(kinds schema.Kinds) *jen.Statement {
	var names code
	for _, kind := range jsonKinds {
		if kinds&kind.kinds != 0 {
			names = append(names, codec(kind.name))
		}
	}
	if len(names) == 0 {
		return jen.Lit(0)
	}
	return jen.Union(names...)
}

// scalarRules checks the scalar just read into value.
func (w *writer) scalarRules(t *ir.Type, value string) code {
	switch t.Kind {
	case ir.String:
		return w.stringRules(t.Schema, value)
	case ir.Number:
		return exactNumberRules(t.Schema)
	case ir.Float:
		return numberRules(t.Schema, func(b bound, limit string) string { return value + " " + b.breaks + " " + limit })
	case ir.Int:
		return numberRules(t.Schema, integerTest(value, big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64)))
	case ir.Uint:
		return numberRules(t.Schema, integerTest(value, new(big.Int), new(big.Int).SetUint64(math.MaxUint64)))
	}
	return nil
}

func (w *writer) stringRules(s *schema.Schema, value string) code {
	var rules code
	if least, most := s.Count("minLength", 0), s.Count("maxLength", -1); least > 0 || most >= 0 {
		rules = append(rules, call("d.Length", goCode(value), jen.Lit(least), jen.Lit(most)))
	}
	if s.Has("pattern") {
		rules = append(rules, call("d.Match", goCode(value), goCode("&"+w.pattern(s.Text("pattern"), s.Name))))
	}
	if s.Get("format").Asserts() {
		rules = append(rules, call("d.Format", goCode(value), str(s.Text("format"))))
	}
	return rules
}

func (w *writer) pattern(source, owner string) string {
	if w.patterns[source] == "" {
		w.patterns[source] = w.private("patternOf" + owner)
		w.helpers = append(w.helpers, jen.Var().Id(w.patterns[source]).Op("=").Add(codec("Pattern")).Values(keyed("Source", str(schema.GoPattern(source)))))
	}
	return w.patterns[source]
}

// bound is a keyword and the comparison by which a value breaks it.
type bound struct{ keyword, breaks string }

var bounds = []bound{{"minimum", "<"}, {"exclusiveMinimum", "<="}, {"maximum", ">"}, {"exclusiveMaximum", ">="}}

// numberRules checks the number just read. Test gives the condition under which it breaks a bound.
func numberRules(s *schema.Schema, test func(b bound, limit string) string) code {
	var conditions []string
	for _, b := range bounds {
		if s.Has(b.keyword) {
			conditions = append(conditions, test(b, s.Text(b.keyword)))
		}
	}
	var rules code
	kind := schema.Number
	if s.Kinds()&schema.Fraction == 0 {
		kind = schema.Integer
	}
	if len(conditions) > 0 {
		rules = append(rules, jen.If(goCode(strings.Join(conditions, " || "))).Block(call("d.Refuse", str(s.DescribeRange(kind)))))
	}
	if s.Has("multipleOf") {
		rules = append(rules, call("d.MultipleOf", str(s.Text("multipleOf"))))
	}
	return rules
}

func exactNumberRules(s *schema.Schema) code {
	rules := numberRules(s, func(b bound, limit string) string { return fmt.Sprintf("d.Compare(%q) %s 0", limit, b.breaks) })
	if s.Kinds()&schema.Fraction == 0 {
		return append(code{call("d.Whole")}, rules...)
	}
	return rules
}

// integerTest compares in Go where the limit is a value of the Go type, and otherwise exactly, on the text.
func integerTest(value string, least, most *big.Int) func(bound, string) string {
	return func(b bound, limit string) string {
		if n, ok := new(big.Rat).SetString(limit); ok && n.IsInt() && n.Num().Cmp(least) >= 0 && n.Num().Cmp(most) <= 0 {
			return value + " " + b.breaks + " " + n.Num().String()
		}
		return fmt.Sprintf("d.Compare(%q) %s 0", limit, b.breaks)
	}
}

func eachItem(s *schema.Schema, depth int, body code) jen.Code {
	items := nested("items", depth)
	return iterate(items, fmt.Sprintf("d.Array(%d, %d)", s.Count("minItems", 0), s.Count("maxItems", -1)), body)
}

// iterate declares the iterator before its loop, since Go would copy a loop's own variable on every turn.
func iterate(name, begin string, body code) jen.Code {
	return goCode(name + " := " + begin).Line().For(call(name + ".Next")).Block(body...)
}

// shapeNames lists the properties that an object's schema names, the required ones first.
func shapeNames(s *schema.Schema) []string {
	names := s.Required()
	for _, property := range s.Properties() {
		if !s.Requires(property.Name) {
			names = append(names, property.Name)
		}
	}
	return names
}

func (w *writer) eachMember(s *schema.Schema, names []string, depth int, body code) jen.Code {
	m := nested("m", depth)
	if keys := s.Get("propertyNames").Sub; keys != nil && !takesEveryString(keys) {
		body = append(code{call(m+".CheckKey", w.check(keys))}, body...)
	}
	return iterate(m, "d.Object("+w.shape(s, names)+")", body)
}

func (w *writer) shape(s *schema.Schema, names []string) string {
	var fields code
	if len(names) > 0 {
		fields = append(fields, keyed("Names", jen.Index().String().Values(strs(names)...)))
	}
	var wants []string
	for _, name := range s.Required() {
		wants = append(wants, cmp.Or(s.Property(name), s.Get("additionalProperties").Sub, s.Anything()).Describe())
	}
	if len(wants) > 0 {
		fields = append(fields, keyed("Wants", jen.Index().String().Values(strs(wants)...)))
	}
	for _, count := range []struct {
		field string
		n     int
	}{{"Required", len(s.Required())}, {"Least", s.Count("minProperties", 0)}, {"Most", s.Count("maxProperties", -1) + 1}} {
		if count.n > 0 {
			fields = append(fields, keyed(count.field, jen.Lit(count.n)))
		}
	}
	if s.Has("x-near-miss") {
		fields = append(fields, keyed("RefuseNearMiss", jen.True()))
	}
	if len(fields) == 0 {
		return "nil"
	}
	name := w.private("shapeOf" + s.Name)
	w.helpers = append(w.helpers, jen.Var().Id(name).Op("=").Add(codec("Shape")).Add(rows(fields...)))
	return "&" + name
}

// fieldGuard is the condition under which a named member's value is read.
func fieldGuard(s *schema.Schema, names []string, name string) *jen.Statement {
	index := jen.Lit(slices.Index(names, name))
	const blank = schema.Null | schema.String
	if s.Requires(name) || s.Property(name).Kinds()&blank == blank {
		return call("m.Field", index)
	}
	return call("m.Optional", index, kindSet(s.Property(name).Kinds()))
}

func byKey(cases, other code) code {
	if len(cases) == 0 {
		return other
	}
	return code{jen.Switch(goCode("string(m.Key)")).Block(append(cases, jen.Default().Block(other...))...)}
}
