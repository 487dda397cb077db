package emit

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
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
		return w.stringRules("d", t.Schema, value)
	case ir.Number:
		return exactNumberRules(t.Schema)
	case ir.Float, ir.Int, ir.Uint:
		return numberRules(t.Schema, boundTest(t.Kind, value))
	}
	return nil
}

// boundTest gives the condition under which a Go number breaks a bound.
func boundTest(kind ir.Kind, value string) func(b bound, limit string) string {
	switch kind {
	case ir.Int:
		return integerTest(value, big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64))
	case ir.Uint:
		return integerTest(value, new(big.Int), new(big.Int).SetUint64(math.MaxUint64))
	}
	return func(b bound, limit string) string { return value + " " + b.breaks + " " + limit }
}

// stringRules has the decoder d or the encoder e check a string.
func (w *writer) stringRules(by string, s *schema.Schema, value string) code {
	var rules code
	if least, most := s.Count("minLength", 0), s.Count("maxLength", -1); least > 0 || most >= 0 {
		rules = append(rules, call(by+".Length", goCode(value), jen.Lit(least), jen.Lit(most)))
	}
	if s.Has("pattern") {
		rules = append(rules, call(by+".Match", goCode(value), goCode("&"+w.pattern(s.Text("pattern"), s.Name))))
	}
	if s.Get("format").Asserts() {
		rules = append(rules, call(by+".Format", goCode(value), goCode(w.format(s.Text("format")))))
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

func (w *writer) format(name string) string {
	if w.formats[name] == "" {
		w.formats[name] = w.private("format" + goname.Suffix(name))
		w.helpers = append(w.helpers, jen.Var().Id(w.formats[name]).Op("=").Add(codec("FormatNamed")).Call(str(name)))
	}
	return w.formats[name]
}

// bound is a keyword and the comparison by which a value breaks it.
type bound struct{ keyword, breaks string }

var bounds = []bound{{"minimum", "<"}, {"exclusiveMinimum", "<="}, {"maximum", ">"}, {"exclusiveMaximum", ">="}}

// numberRules checks the number just read. Test gives the condition under which it breaks a bound.
func numberRules(s *schema.Schema, test func(b bound, limit string) string) code {
	var rules code
	kind := schema.Number
	if s.Kinds()&schema.Fraction == 0 {
		kind = schema.Integer
	}
	if broken := outOfBounds(s, test); broken != "" {
		rules = append(rules, jen.If(goCode(broken)).Block(call("d.Refuse", str(s.DescribeRange(kind)))))
	}
	if s.Has("multipleOf") {
		rules = append(rules, call("d.MultipleOf", str(s.Text("multipleOf"))))
	}
	return rules
}

func outOfBounds(s *schema.Schema, test func(b bound, limit string) string) string {
	var conditions []string
	for _, b := range bounds {
		if s.Has(b.keyword) {
			conditions = append(conditions, test(b, s.Text(b.keyword)))
		}
	}
	return strings.Join(conditions, " || ")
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
	if name, declared := w.shapes[s]; declared {
		return name
	}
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
	// A key that a pattern allows is no slip.
	if s.Text("x-near-miss") == "refuse" {
		fields = append(fields, keyed("RefuseNearMiss", jen.True()))
	} else if s.Has("x-near-miss", "patternProperties") {
		fields = append(fields, keyed("KeepNearMiss", jen.True()))
	}
	if unsent := slices.DeleteFunc(s.Required(), func(name string) bool { return s.Property(name) == nil || !s.Property(name).WriteOnly() }); len(unsent) > 0 {
		fields = append(fields, keyed("WriteOnly", literal(unsent)))
	}
	if len(fields) == 0 {
		return "nil"
	}
	name := w.private("shapeOf" + s.Name)
	w.helpers = append(w.helpers, jen.Var().Id(name).Op("=").Add(codec("Shape")).Add(rows(fields...)))
	w.shapes[s] = "&" + name
	return w.shapes[s]
}

// fieldGuard is the condition under which a named member's value is read.
func fieldGuard(s *schema.Schema, names []string, name string) *jen.Statement {
	index := jen.Lit(slices.Index(names, name))
	const blank = schema.Null | schema.String
	if s.Requires(name) || s.Property(name).Kinds()&blank == blank {
		return call("m.Field", index)
	}
	property := s.Property(name).Flat()
	if property.Has("default", "x-blank") || s.Has("x-blanks") {
		return call("m.Droppable", index, kindSet(property.Kinds()))
	}
	return call("m.Optional", index, kindSet(property.Kinds()))
}

// memberCase reads a named member, under its own name or an alias, if guard holds.
func memberCase(s *schema.Schema, name string, guard jen.Code, read code) jen.Code {
	property := cmp.Or(s.Property(name), s.Anything())
	if property.WriteOnly() {
		read = append(code{call("m.WriteOnly")}, read...)
	} else {
		read = append(hiding(property), read...)
	}
	body := code{jen.If(guard).Block(read...)}
	if property.Has("aliases") {
		body = append(code{call("m.Rename", str(name))}, body...)
	}
	return jen.Case(strs(append([]string{name}, property.Aliases()...))...).Block(body...)
}

func byKey(cases, other code) code {
	if len(cases) == 0 {
		return other
	}
	return code{jen.Switch(goCode("string(m.Key)")).Block(append(cases, jen.Default().Block(other...))...)}
}

// hiding keeps the next value out of faults and logs if it is secret. Its schema may be nil.
func hiding(s *schema.Schema) code {
	if s == nil || !s.Secret() {
		return nil
	}
	return code{call("d.Secret")}
}
