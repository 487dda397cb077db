package specfile

import (
	"errors"
	"math/big"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
)

// maxAliased bounds what aliases may expand to, since each can double a document.
const maxAliased = 200_000

type yamlReader struct {
	file    string
	anchors map[string]*tree.Node
	aliased int
}

func parseYAML(file string, text []byte) (node *tree.Node, err error) {
	r := yamlReader{file: file, anchors: map[string]*tree.Node{}}
	defer func() {
		if recover() != nil {
			node, err = nil, tree.SyntaxError(diag.Start(file), "not valid YAML")
		}
	}()
	tokens := lexer.Tokenize(string(text))
	if deep := tooDeep(tokens); deep != nil {
		return nil, tree.SyntaxError(r.pos(deep), "nested more than %d levels deep", tree.MaxDepth)
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if bad, ok := errors.AsType[yaml.Error](err); ok {
		return nil, tree.SyntaxError(r.pos(bad.GetToken()), "not valid YAML: %s", explain(bad.GetMessage()))
	} else if err != nil {
		return nil, tree.SyntaxError(diag.Start(file), "not valid YAML: %v", err)
	}
	for _, document := range parsed.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		if node != nil {
			return nil, tree.SyntaxError(r.pos(document.Body.GetToken()), "a second document starts here; give each its own file")
		}
		if node, err = r.value(document.Body, 0); err != nil {
			return nil, err
		}
	}
	if node == nil {
		return nil, tree.SyntaxError(diag.Start(file), "the file is empty; fill it in or delete it")
	}
	return node, nil
}

// tooDeep finds nesting past the limit before the parser does, whose memory grows with the square of the depth.
// Nesting by indentation is left to it: there the text grows as fast.
func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			dashes, line = 0, t.Position.Line
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		}
		if brackets+dashes > tree.MaxDepth {
			return t
		}
	}
	return nil
}

func (r *yamlReader) pos(t *token.Token) diag.Pos {
	if t == nil || t.Position == nil {
		return diag.Start(r.file)
	}
	return diag.Pos{File: r.file, Line: t.Position.Line, Column: t.Position.Column}
}

func (r *yamlReader) value(source ast.Node, depth int) (*tree.Node, error) {
	pos := r.pos(source.GetToken())
	if depth > tree.MaxDepth {
		return nil, tree.SyntaxError(pos, "nested more than %d levels deep", tree.MaxDepth)
	}
	switch source := source.(type) {
	case *ast.MappingNode:
		if !source.IsFlowStyle && len(source.Values) > 0 {
			pos = r.pos(source.Values[0].Key.GetToken())
		}
		return r.mapping(pos, source.Values, depth)
	case *ast.MappingValueNode:
		return r.mapping(r.pos(source.Key.GetToken()), []*ast.MappingValueNode{source}, depth)
	case *ast.MappingKeyNode:
		return r.value(source.Value, depth)
	case *ast.SequenceNode:
		node := &tree.Node{Kind: tree.Array, Pos: pos}
		for _, value := range source.Values {
			item, err := r.value(value, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
		return node, nil
	case *ast.AnchorNode:
		node, err := r.value(source.Value, depth)
		r.anchors[source.Name.GetToken().Value] = node
		return node, err
	case *ast.AliasNode:
		return r.alias(pos, source.Value.GetToken().Value)
	case *ast.TagNode:
		node, err := r.value(source.Value, depth)
		if err == nil && source.Start.Value == "!!str" && node.Kind < tree.Array {
			node.Kind, node.Text = tree.String, source.Value.GetToken().Value
		} else if !strings.HasPrefix(source.Start.Value, "!!") {
			err = tree.SyntaxError(pos, "the tag %s has no meaning here; to use another file, write $ref", source.Start.Value)
		}
		return node, err
	case *ast.LiteralNode:
		return &tree.Node{Kind: tree.String, Text: source.Value.Value, Pos: pos}, nil
	case *ast.NullNode:
		return &tree.Node{Text: "null", Pos: pos}, nil
	}
	node := tree.NewString(source.GetToken().Value)
	if t := source.GetToken().Type; t != token.SingleQuoteType && t != token.DoubleQuoteType {
		node = plainScalar(node.Text)
	}
	node.Pos = pos
	return node, nil
}

func (r *yamlReader) alias(pos diag.Pos, name string) (*tree.Node, error) {
	target := r.anchors[name]
	if target == nil {
		return nil, tree.SyntaxError(pos, "no anchor &%s comes before this alias", name)
	}
	target.Walk(func(*tree.Node) { r.aliased++ })
	if r.aliased > maxAliased {
		return nil, tree.SyntaxError(pos, "aliases expand to more than %d values; use $ref instead", maxAliased)
	}
	return target.Clone(), nil
}

func (r *yamlReader) mapping(pos diag.Pos, entries []*ast.MappingValueNode, depth int) (*tree.Node, error) {
	node, seen := &tree.Node{Kind: tree.Object, Pos: pos}, map[string]diag.Pos{}
	var merged []*tree.Node
	for _, entry := range entries {
		value, err := r.value(entry.Value, depth+1)
		if err != nil {
			return nil, err
		}
		if entry.Key.IsMergeKey() {
			merged = append(append(merged, value), value.Items...)
			continue
		}
		key, err := r.value(entry.Key, depth+1)
		if err != nil {
			return nil, err
		}
		if key.Kind >= tree.Array {
			return nil, tree.SyntaxError(key.Pos, "a key must be text; put it in quotes")
		}
		if scalar, ok := entry.Key.(ast.ScalarNode); ok && key.Kind != tree.String && entry.Key.Type() != ast.AliasType {
			key.Text = scalar.GetToken().Value
		}
		if err := node.Add(tree.Member{Key: key.Text, Value: value, Pos: key.Pos}, seen); err != nil {
			return nil, err
		}
	}
	for _, source := range merged {
		for _, member := range source.Members {
			if node.Get(member.Key) == nil {
				node.Members = append(node.Members, member)
			}
		}
	}
	return node, nil
}

var (
	decimalScalar = regexp.MustCompile(`^([-+]?)(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	radixScalar   = regexp.MustCompile(`^(0x[[:xdigit:]]+|0o[0-7]+)$`)
)

// plainScalar types unquoted text by YAML 1.2's core schema. The library
// differs from it: there 1e3 is a string, and 010 is eight.
func plainScalar(text string) *tree.Node {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return &tree.Node{Text: "null"}
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return tree.NewBool(len(text) == len("true"))
	}
	if radixScalar.MatchString(text) {
		n, _ := new(big.Int).SetString(text, 0)
		return tree.NewNumber(n.String())
	}
	m := decimalScalar.FindStringSubmatch(text)
	if m == nil || m[2]+m[3] == "" {
		return tree.NewString(text)
	}
	number := strings.TrimLeft(m[2], "0")
	if number == "" {
		number = "0"
	}
	if m[3] != "" {
		number += "." + m[3]
	}
	return tree.NewNumber(strings.TrimPrefix(m[1], "+") + number + m[4])
}

// explain adds the fix to the parser's words for the commonest slips.
func explain(message string) string {
	switch {
	case strings.Contains(message, "'\t'"):
		return "a tab cannot indent a line; use spaces"
	case strings.Contains(message, "mapping value is not allowed"):
		return message + "; put a text that has a colon in quotes, or check the indentation"
	}
	return message
}
