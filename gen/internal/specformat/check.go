package specformat

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/xeipuuv/gojsonschema"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

//go:embed format.yaml
var formatSource []byte

// Kinds are the kinds of spec file that have a format.
var Kinds = []string{"server", "toolset", "tool", "resource", "prompt", "form", "family", "member"}

var format = sync.OnceValue(func() *tree.Node {
	node, err := specfile.Parse("format.yaml", formatSource)
	if err != nil {
		panic(err)
	}
	return node
})

// Format returns the JSON Schema of one of [Kinds], for the loader and for editors.
func Format(kind string) *tree.Node {
	root := format().Clone()
	definitions := root.Delete("definitions")
	root.Members = append(root.Members, definitions.Get(kind).Members...)
	for _, other := range Kinds {
		definitions.Delete(other)
	}
	return root.Set("definitions", definitions)
}

var validators = sync.OnceValue(func() map[string]*gojsonschema.Schema {
	compiled := map[string]*gojsonschema.Schema{}
	for _, kind := range Kinds {
		// The format refers only to itself, so nothing is ever fetched.
		validator, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(Format(kind).JSON()))
		if err != nil {
			panic(err)
		}
		compiled[kind] = validator
	}
	return compiled
})

// check reports where a file breaks the format, and removes each value at
// fault so that the rest can be checked. It reports whether a usable file is left.
func check(kind string, node *tree.Node, findings *diag.List) bool {
	result, err := validate(kind, node)
	if err != nil {
		findings.Add(node.Pos, "invalid-value", "%v", err)
		return false
	}
	var bad []*tree.Node
	for _, fault := range result.Errors() {
		steps := strings.Split(fault.Context().String("\x00"), "\x00")[1:]
		value, rule := node, format().Get("definitions").Get(kind)
		for _, step := range steps {
			value, rule = value.Child(step), ruleBelow(rule, step)
		}
		if culprit := report(fault, steps, value, rule, findings); culprit != nil {
			bad = append(bad, culprit)
		}
	}
	node.Walk(func(n *tree.Node) {
		n.Members = slices.DeleteFunc(n.Members, func(m tree.Member) bool { return slices.Contains(bad, m.Value) })
		n.Items = slices.DeleteFunc(n.Items, func(item *tree.Node) bool { return slices.Contains(bad, item) })
	})
	return node.Kind == tree.Object
}

func validate(kind string, node *tree.Node) (result *gojsonschema.Result, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("this file holds a number that is too large to check")
		}
	}()
	return validators()[kind].Validate(gojsonschema.NewStringLoader(node.JSON()))
}

func ruleBelow(rule *tree.Node, step string) *tree.Node {
	below := rule.Get("properties").Get(step)
	if below == nil {
		below = cmp.Or(rule.Get("items"), rule.Get("additionalProperties"))
	}
	if ref := below.Get("$ref"); ref != nil {
		return format().Get("definitions").Get(path.Base(ref.Text))
	}
	return below
}

// report words one fault, and returns the value to remove, if any.
func report(fault gojsonschema.ResultError, steps []string, value, rule *tree.Node, findings *diag.List) *tree.Node {
	name, _ := fault.Details()["property"].(string)
	subject := "the file"
	if len(steps) > 0 {
		subject = strings.Join(steps, ".")
	}
	known := rule.Get("properties").Keys()
	switch fault.Type() {
	case "additional_property_not_allowed":
		member := value.Members[slices.IndexFunc(value.Members, func(m tree.Member) bool { return m.Key == name })]
		findings.Add(member.Pos, "unknown-key", "unknown key %q%s", name, diag.Hint(name, known))
		return member.Value
	case "required":
		findings.Add(value.Pos, "missing-key", "%s needs the key %q", subject, name)
		if len(steps) == 0 {
			return nil
		}
	case "enum":
		findings.Add(value.Pos, "invalid-value", "%s cannot be %s%s", subject, value.JSON(), diag.Hint(value.Str(), rule.Get("enum").Strings()))
	case "invalid_type":
		findings.Add(value.Pos, "invalid-value", "%s is of type %s; it must be %s", subject, value.Kind, fault.Details()["expected"])
	case "pattern":
		findings.Add(value.Pos, "invalid-value", "%s is %s; it must match %s", subject, value.JSON(), rule.Get("pattern").Str())
	default:
		findings.Add(value.Pos, "invalid-value", "%s: %s", subject, fault.Description())
	}
	return value
}
