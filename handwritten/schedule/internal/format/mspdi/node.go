package mspdi

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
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

// size is at least the length of the element's text, if little of it is escaped.
func (n *node) size() int {
	size := 2*len(n.name) + len(n.text) + 16
	for _, child := range n.children {
		size += child.size()
	}
	return size
}

func (n *node) write(out *bytes.Buffer, indent string) {
	if n.text == "" && n.children == nil {
		return
	}
	if out.WriteString(indent); n.name == "" {
		out.WriteString(n.text)
		out.WriteByte('\n')
		return
	}
	out.WriteString("<" + n.name + ">")
	if _ = xml.EscapeText(out, []byte(n.text)); n.children != nil { // A buffer never fails.
		out.WriteByte('\n')
		for _, child := range n.children {
			child.write(out, indent+" ")
		}
		out.WriteString(indent)
	}
	name, _, _ := strings.Cut(n.name, " ")
	out.WriteString("</" + name + ">\n")
}
