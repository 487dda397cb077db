package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type jsonParser struct {
	decoder *json.Decoder
	cursor  cursor
}

// ParseJSON reads one JSON document. The error is a [diag.List].
func ParseJSON(file string, text []byte) (*Node, error) {
	p := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), cursor: cursor{file: file, text: text}}
	// A whole-text check gives the place of a syntax error, which the token reader does not.
	// Its own limit on depth is higher than ours, which the token reader meets first.
	bad, found := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
	if found && !strings.HasSuffix(bad.Error(), "exceeded max depth") {
		return nil, SyntaxError(p.cursor.at(int(bad.Offset)-1), "not valid JSON: %v", bad)
	}
	p.decoder.UseNumber()
	return p.value(0)
}

func (p *jsonParser) value(depth int) (*Node, error) {
	offset := int(p.decoder.InputOffset())
	offset = len(p.cursor.text) - len(bytes.TrimLeft(p.cursor.text[offset:], " \t\n,:"))
	node := &Node{Pos: p.cursor.at(offset)}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, SyntaxError(node.Pos, "not valid JSON: %v", err)
	}
	switch token := token.(type) {
	case nil:
		node.Text = "null"
	case bool:
		node.Kind, node.Text = Bool, NewBool(token).Text
	case json.Number:
		node.Kind, node.Text = Number, string(token)
	case string:
		node.Kind, node.Text = String, token
	case json.Delim:
		if depth == MaxDepth {
			return nil, SyntaxError(node.Pos, "nested more than %d levels deep", MaxDepth)
		}
		if node.Kind = Array; token == '{' {
			node.Kind = Object
		}
		return node, p.children(node, depth+1)
	}
	return node, nil
}

func (p *jsonParser) children(node *Node, depth int) error {
	seen := map[string]diag.Pos{}
	for p.decoder.More() {
		child, err := p.value(depth)
		if err != nil {
			return err
		}
		if node.Kind == Array {
			node.Items = append(node.Items, child)
			continue
		}
		value, err := p.value(depth)
		if err != nil {
			return err
		}
		if err := node.Add(Member{Key: child.Text, Value: value, Pos: child.Pos}, seen); err != nil {
			return err
		}
	}
	_, err := p.decoder.Token()
	return err
}

// JSON returns the value as compact JSON, or "" if it is absent.
func (n *Node) JSON() string {
	if n == nil {
		return ""
	}
	text, _ := codec.Marshal(n, encode) // every tree is JSON
	return string(text)
}

func encode(e *codec.Encoder, n *Node) {
	switch n.Kind {
	case Null:
		e.Literal("null")
	case Bool, Number:
		e.Literal(n.Text)
	case String:
		e.String(n.Text)
	case Array:
		e.Literal("[")
		for _, item := range n.Items {
			e.Item()
			encode(e, item)
		}
		e.Literal("]")
	case Object:
		e.Literal("{")
		for _, member := range n.Members {
			e.Key(member.Key)
			encode(e, member.Value)
		}
		e.Literal("}")
	}
}

// Pretty returns the value as JSON for people: indented, with short values on one line.
func (n *Node) Pretty() string { return n.pretty("") }

func (n *Node) pretty(indent string) string {
	if text := n.JSON(); len(indent)+len(text) <= 100 || n.Kind < Array {
		return text
	}
	inner := indent + "  "
	var lines []string
	for _, item := range n.Items {
		lines = append(lines, inner+item.pretty(inner))
	}
	for _, member := range n.Members {
		lines = append(lines, inner+NewString(member.Key).JSON()+": "+member.Value.pretty(inner))
	}
	body := "\n" + strings.Join(lines, ",\n") + "\n" + indent
	if n.Kind == Array {
		return "[" + body + "]"
	}
	return "{" + body + "}"
}

// Equal reports whether two values are the same JSON, whatever their key order and number spelling.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && (a.Kind == String && a.Text == b.Text || a.Kind != String && codec.Equal([]byte(a.JSON()), []byte(b.JSON())))
}
