package specfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
)

// maxAliased bounds what aliases may expand to, since each can double a document.
const maxAliased = 200_000

// version12 finds the directive %YAML 1.2, which the library refuses though it reads such files.
var version12 = regexp.MustCompile(`^((?:[ \t]*(?:#.*)?\n|%TAG.*\n)*%YAML[ \t]+1\.)2`)

type yamlReader struct {
	file     string
	text     []byte
	anchored map[*yaml.Node]*tree.Node
	aliased  int
}

func parseYAML(file string, text []byte) (*tree.Node, error) {
	r := yamlReader{file: file, text: text, anchored: map[*yaml.Node]*tree.Node{}}
	loader, err := yaml.NewLoader(bytes.NewReader(version12.ReplaceAll(text, []byte("${1}1"))))
	if err != nil {
		return nil, err
	}
	var node *tree.Node
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, r.syntaxError(err)
		}
		body := document.Content[0]
		if body.Kind == yaml.ScalarNode && body.Value == "" && body.Style == 0 {
			continue
		}
		if node != nil {
			return nil, tree.SyntaxError(r.pos(body), "a second document starts here; give each its own file")
		}
		if node, err = r.value(body, 0); err != nil {
			return nil, err
		}
	}
	if node == nil {
		return nil, tree.SyntaxError(diag.Start(file), "the file is empty; fill it in or delete it")
	}
	return node, nil
}

func (r *yamlReader) syntaxError(err error) error {
	bad, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return tree.SyntaxError(diag.Start(r.file), "not valid YAML: %v", err)
	}
	pos := diag.Pos{File: r.file, Line: max(1, bad.Mark.Line), Column: max(1, bad.Mark.Column)}
	switch message := bad.Message; {
	case strings.Contains(message, "max depth"):
		return tooDeep(pos)
	case r.startsWithTab(pos):
		return tree.SyntaxError(pos, "not valid YAML: a tab cannot indent a line; use spaces")
	case strings.Contains(message, "mapping values are not allowed"):
		return tree.SyntaxError(pos, "not valid YAML: %s; put a text that has a colon in quotes, or check the indentation", message)
	case bad.ContextMsg != "" && bad.ContextMark.Line > 0 && bad.ContextMark.Line < pos.Line:
		return tree.SyntaxError(pos, "not valid YAML: %s, %s that starts on line %d", message, bad.ContextMsg, bad.ContextMark.Line)
	}
	return tree.SyntaxError(pos, "not valid YAML: %s", bad.Message)
}

func (r *yamlReader) startsWithTab(pos diag.Pos) bool {
	lines := bytes.SplitN(r.text, []byte("\n"), pos.Line+1)
	return pos.Line <= len(lines) && bytes.HasPrefix(bytes.TrimLeft(lines[pos.Line-1], " "), []byte("\t"))
}

func tooDeep(pos diag.Pos) error {
	return tree.SyntaxError(pos, "nested more than %d levels deep", tree.MaxDepth)
}

func (r *yamlReader) pos(source *yaml.Node) diag.Pos {
	return diag.Pos{File: r.file, Line: source.Line, Column: source.Column}
}

func (r *yamlReader) value(source *yaml.Node, depth int) (node *tree.Node, err error) {
	pos := r.pos(source)
	if depth > tree.MaxDepth {
		return nil, tooDeep(pos)
	}
	tagged := source.Style&yaml.TaggedStyle != 0
	if tagged && !strings.HasPrefix(source.Tag, "!!") {
		return nil, tree.SyntaxError(pos, "the tag %s has no meaning here; to use another file, write $ref", source.Tag)
	}
	switch source.Kind {
	case yaml.AliasNode:
		return r.alias(source)
	case yaml.MappingNode:
		node, err = r.mapping(source, depth)
	case yaml.SequenceNode:
		node, err = r.sequence(source, depth)
	default:
		typed := slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, source.Tag)
		if node = tree.NewString(source.Value); (tagged && typed) || (source.Style == 0 && source.Tag != "!") {
			node = plainScalar(source.Value)
		}
	}
	if err != nil {
		return nil, err
	}
	if node.Pos = pos; source.Anchor != "" {
		r.anchored[source] = node
	}
	return node, nil
}

func (r *yamlReader) alias(source *yaml.Node) (*tree.Node, error) {
	target := r.anchored[source.Alias]
	if target == nil {
		return nil, tree.SyntaxError(r.pos(source), "the value &%s cannot hold itself; use $ref instead", source.Value)
	}
	target.Walk(func(*tree.Node) { r.aliased++ })
	if r.aliased > maxAliased {
		return nil, tree.SyntaxError(r.pos(source), "aliases expand to more than %d values; use $ref instead", maxAliased)
	}
	return target.Clone(), nil
}

func (r *yamlReader) sequence(source *yaml.Node, depth int) (*tree.Node, error) {
	node := tree.NewArray()
	for _, value := range source.Content {
		item, err := r.value(value, depth+1)
		if err != nil {
			return nil, err
		}
		node.Items = append(node.Items, item)
	}
	return node, nil
}

func (r *yamlReader) mapping(source *yaml.Node, depth int) (*tree.Node, error) {
	node, seen := tree.NewObject(), map[string]diag.Pos{}
	var merged []*tree.Node
	for entry := range slices.Chunk(source.Content, 2) {
		key, err := r.value(entry[0], depth+1)
		if err != nil {
			return nil, err
		}
		value, err := r.value(entry[1], depth+1)
		if err != nil {
			return nil, err
		}
		// A key is its text as written, whatever that would mean as a value.
		name := cmp.Or(entry[0].Alias, entry[0]).Value
		if name == "<<" && entry[0].Style == 0 {
			merged = append(append(merged, value), value.Items...)
		} else if key.Kind >= tree.Array {
			return nil, tree.SyntaxError(key.Pos, "a key must be text; put it in quotes")
		} else if err := node.Add(tree.Member{Key: name, Value: value, Pos: r.pos(entry[0])}, seen); err != nil {
			return nil, err
		}
	}
	for _, other := range merged {
		for _, member := range other.Members {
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
// differs from it: there 010 is eight, and 1_000 a number.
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
