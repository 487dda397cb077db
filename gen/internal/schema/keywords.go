package schema

import (
	"go/token"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Holds says how a keyword holds schemas.
type Holds int

// The ways.
const (
	HoldsNone Holds = iota
	HoldsOne
	HoldsList
	HoldsNamed
)

type rule struct {
	holds Holds
	// applies is the kinds that the keyword bears on; 0 is all.
	applies Kinds
	// inPlace marks a keyword whose schemas apply to the same value.
	inPlace   bool
	annotates bool
	// private keywords are not advertised.
	private bool
	// want returns what the value should have been, or "" if it is good.
	want func(*tree.Node) string
}

var keywords = map[string]rule{
	"$schema":        {annotates: true, private: true, want: wantDialect},
	"$id":            {annotates: true, private: true, want: wantKind(tree.String)},
	"$anchor":        {annotates: true, private: true, want: wantKind(tree.String)},
	"$dynamicAnchor": {annotates: true, private: true, want: wantKind(tree.String)},
	"$comment":       {annotates: true, private: true, want: wantKind(tree.String)},
	"$defs":          {annotates: true, private: true, holds: HoldsNamed},
	"$ref":           {inPlace: true, want: wantKind(tree.String)},
	"$dynamicRef":    {inPlace: true, want: wantKind(tree.String)},

	"allOf": {holds: HoldsList, inPlace: true},
	"anyOf": {holds: HoldsList, inPlace: true},
	"oneOf": {holds: HoldsList, inPlace: true},
	"not":   {holds: HoldsOne, inPlace: true},
	"if":    {holds: HoldsOne, inPlace: true},
	"then":  {holds: HoldsOne, inPlace: true},
	"else":  {holds: HoldsOne, inPlace: true},

	"type":  {want: wantTypes},
	"enum":  {want: wantKind(tree.Array)},
	"const": {},

	"minimum":          {applies: Number, want: wantNumber},
	"maximum":          {applies: Number, want: wantNumber},
	"exclusiveMinimum": {applies: Number, want: wantNumber},
	"exclusiveMaximum": {applies: Number, want: wantNumber},
	"multipleOf":       {applies: Number, want: wantPositive},

	"minLength": {applies: String, want: wantCount},
	"maxLength": {applies: String, want: wantCount},
	"pattern":   {applies: String, want: wantPattern},
	"format":    {applies: String | Number, want: wantKind(tree.String)},

	"items":            {applies: Array, holds: HoldsOne},
	"prefixItems":      {applies: Array, holds: HoldsList},
	"contains":         {applies: Array, holds: HoldsOne},
	"unevaluatedItems": {applies: Array, holds: HoldsOne},
	"minItems":         {applies: Array, want: wantCount},
	"maxItems":         {applies: Array, want: wantCount},
	"minContains":      {applies: Array, want: wantCount},
	"maxContains":      {applies: Array, want: wantCount},
	"uniqueItems":      {applies: Array, want: wantKind(tree.Bool)},

	"properties":            {applies: Object, holds: HoldsNamed},
	"patternProperties":     {applies: Object, holds: HoldsNamed},
	"additionalProperties":  {applies: Object, holds: HoldsOne},
	"propertyNames":         {applies: Object, holds: HoldsOne},
	"unevaluatedProperties": {applies: Object, holds: HoldsOne},
	"dependentSchemas":      {applies: Object, holds: HoldsNamed, inPlace: true},
	"dependentRequired":     {applies: Object, want: wantEach(wantNames, "an object of lists of names")},
	"required":              {applies: Object, want: wantNames},
	"minProperties":         {applies: Object, want: wantCount},
	"maxProperties":         {applies: Object, want: wantCount},

	"title":            {annotates: true, want: wantKind(tree.String)},
	"description":      {annotates: true, want: wantKind(tree.String)},
	"default":          {annotates: true},
	"examples":         {annotates: true, want: wantKind(tree.Array)},
	"deprecated":       {annotates: true, want: wantKind(tree.Bool)},
	"readOnly":         {annotates: true, want: wantKind(tree.Bool)},
	"writeOnly":        {annotates: true, want: wantKind(tree.Bool)},
	"contentEncoding":  {annotates: true, want: wantKind(tree.String)},
	"contentMediaType": {annotates: true, want: wantKind(tree.String)},
	"contentSchema":    {annotates: true, holds: HoldsOne},

	"x-go-name":     {annotates: true, private: true, want: wantIdentifier},
	"x-go-field":    {annotates: true, private: true, want: wantIdentifier},
	"x-go-type":     {annotates: true, private: true, want: wantGoType},
	"x-go-tags":     {annotates: true, private: true, want: wantTags},
	"aliases":       {annotates: true, private: true, want: wantNames},
	"x-blanks":      {annotates: true, private: true, want: wantOneOf("drop")},
	"x-blank":       {annotates: true, private: true, want: wantOneOf("drop")},
	"x-advertise":   {annotates: true, private: true, holds: HoldsOne},
	"x-near-miss":   {annotates: true, private: true, want: wantOneOf("refuse", "keep")},
	"x-attributes":  {annotates: true, private: true, want: wantEach(wantKind(tree.String), "an object of strings")},
	"x-lint-ignore": {annotates: true, private: true, want: wantEach(wantKind(tree.String), "an object of reasons by rule")},
}

var keywordNames = slices.Sorted(maps.Keys(keywords))

// Holding says how a keyword, in either draft's spelling, holds schemas when it has that value.
func Holding(keyword string, value *tree.Node) Holds {
	switch {
	case keyword == "definitions" || keyword == "dependencies":
		return HoldsNamed
	case keyword == "additionalItems":
		return HoldsOne
	case keyword == "items" && value.Is(tree.Array):
		return HoldsList
	}
	return keywords[keyword].holds
}

// Known reports whether a keyword is JSON Schema's, in either draft, or the generator's.
func Known(keyword string) bool {
	_, known := keywords[keyword]
	return known || Holding(keyword, nil) != HoldsNone
}

// EachSubschema visits the schemas that are written directly within a schema, with the keyword and name or index of each.
func EachSubschema(node *tree.Node, visit func(keyword, step string, sub *tree.Node)) {
	for _, member := range node.Fields() {
		switch Holding(member.Key, member.Value) {
		case HoldsOne:
			visit(member.Key, "", member.Value)
		case HoldsList:
			for i, item := range member.Value.Items {
				visit(member.Key, strconv.Itoa(i), item)
			}
		case HoldsNamed:
			for _, named := range member.Value.Members {
				if member.Key != "dependencies" || named.Value.Kind != tree.Array {
					visit(member.Key, named.Key, named.Value)
				}
			}
		}
	}
}

func unless(ok bool, want string) string {
	if ok {
		return ""
	}
	return want
}

func wantKind(kind tree.Kind) func(*tree.Node) string {
	return func(n *tree.Node) string { return unless(n.Kind == kind, article(kind.String())) }
}

func wantOneOf(values ...string) func(*tree.Node) string {
	return func(n *tree.Node) string {
		return unless(slices.Contains(values, n.Str()), strings.Join(values, " or "))
	}
}

func wantEach(want func(*tree.Node) string, description string) func(*tree.Node) string {
	return func(n *tree.Node) string {
		return unless(n.Kind == tree.Object && !slices.ContainsFunc(n.Members, func(m tree.Member) bool { return want(m.Value) != "" }), description)
	}
}

func wantNumber(n *tree.Node) string {
	f, err := strconv.ParseFloat(n.Text, 64)
	return unless(n.Kind == tree.Number && err == nil && !math.IsInf(f, 0), "a number")
}

func wantPositive(n *tree.Node) string {
	return unless(wantNumber(n) == "" && Rat(n).Sign() > 0, "a number above 0")
}

func wantCount(n *tree.Node) string {
	return unless(wantNumber(n) == "" && Rat(n).IsInt() && Rat(n).Sign() >= 0, "a whole number, 0 or more")
}

func wantNames(n *tree.Node) string {
	strs := !slices.ContainsFunc(n.Items, func(item *tree.Node) bool { return item.Kind != tree.String })
	distinct := len(slices.Compact(slices.Sorted(slices.Values(n.Strings())))) == len(n.Items)
	return unless(n.Kind == tree.Array && strs && distinct, "a list of names, each given once")
}

func wantIdentifier(n *tree.Node) string {
	return unless(token.IsIdentifier(n.Str()) && token.IsExported(n.Str()), "a Go name that starts with a capital")
}

func wantTypes(n *tree.Node) string {
	names := n.Items
	if n.Kind != tree.Array {
		names = []*tree.Node{n}
	}
	for _, name := range names {
		if name.Kind == tree.Null {
			return `"null" in quotes`
		}
		if _, known := kindsByName[name.Str()]; !known {
			return "a JSON type" + diag.Hint(name.Str(), typeNames)
		}
	}
	return unless(n.Kind != tree.Array || (len(names) > 0 && wantNames(n) == ""), "one or more types, each given once")
}

var dialect = regexp.MustCompile(`^https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-0[67])/schema#?$`)

func wantDialect(n *tree.Node) string {
	return unless(dialect.MatchString(n.Str()), "JSON Schema 2020-12 or draft-07, or left out")
}

func wantPattern(n *tree.Node) string {
	if n.Kind != tree.String {
		return "a regular expression in quotes"
	}
	if _, err := regexp.Compile(GoPattern(n.Text)); err != nil {
		return "a regular expression that Go can run, so with no look-around or back-reference (" + err.Error() + ")"
	}
	return ""
}

var patternEscape = regexp.MustCompile(`\\(u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|.)`)

// GoPattern respells ECMAScript's \u escapes for Go's regexp package.
func GoPattern(pattern string) string {
	return patternEscape.ReplaceAllStringFunc(pattern, func(escape string) string {
		if escape[1] != 'u' || len(escape) == 2 {
			return escape
		}
		return `\x{` + strings.Trim(escape[2:], "{}") + "}"
	})
}

// integerFormats are enforced as bounds. An empty bound is the Go type's own.
var integerFormats = map[string][2]string{
	"int8": {"-128", "127"}, "int16": {"-32768", "32767"}, "int32": {"-2147483648", "2147483647"}, "int64": {},
	"uint8": {"0", "255"}, "uint16": {"0", "65535"}, "uint32": {"0", "4294967295"}, "uint64": {"0", ""},
}

// Formats lists the formats that can be enforced, those that every value of their type has included.
func Formats() []string {
	return slices.Concat(codec.Formats(), slices.Sorted(maps.Keys(integerFormats)), []string{"float", "double", "binary", "password"})
}
