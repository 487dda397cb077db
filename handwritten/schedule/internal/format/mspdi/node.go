package mspdi

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
)

// node is an element to write. Its children stand in the order in which they were added, which must be the schema's.
type node struct {
	name, text string
	children   []*node
}

// open adds an element that holds others. One that gets none is not written.
func (n *node) open(name string) *node {
	n.children = append(n.children, &node{name: name})
	return n.children[len(n.children)-1]
}

// add takes names and texts in turn, and leaves out the empty ones.
func (n *node) add(pairs ...string) *node {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] != "" {
			n.open(pairs[0]).text = pairs[1]
		}
	}
	return n
}

// Get returns the text of a child.
func (n *node) Get(name string) string {
	for _, child := range n.children {
		if child.name == name {
			return child.text
		}
	}
	return ""
}

func comment[T projectComment | taskComment | shiftsComment](n *node, settings T) error {
	text, err := json.Marshal(settings)
	// Two hyphens would end the comment, and can only be inside a string.
	n.open("").text = "<!--" + commentMark + strings.ReplaceAll(string(text), "--", `-\u002d`) + "-->"
	return err
}

// seal turns an element that is complete into its text, which takes a fifth of the memory.
func (n *node) seal(scratch *bytes.Buffer) {
	const indent = "  "
	scratch.Reset()
	n.write(scratch, indent)
	*n = node{text: string(bytes.TrimSpace(scratch.Bytes()))}
}

// buffer cannot fail, or keeps a failure until it is flushed.
type buffer interface {
	io.Writer
	io.StringWriter
}

func (n *node) write(out buffer, indent string) {
	put := func(texts ...string) {
		for _, text := range texts {
			_, _ = out.WriteString(text)
		}
	}
	switch {
	case n.text == "" && n.children == nil:
		return
	case n.name == "":
		put(indent, n.text, "\n")
		return
	}
	put(indent, "<", n.name, ">")
	if _ = xml.EscapeText(out, []byte(n.text)); n.children != nil {
		put("\n")
		inner := indent + " "
		for _, child := range n.children {
			child.write(out, inner)
		}
		put(indent)
	}
	name, _, _ := strings.Cut(n.name, " ")
	put("</", name, ">\n")
}
