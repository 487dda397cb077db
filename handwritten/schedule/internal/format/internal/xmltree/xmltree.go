// Package xmltree reads XML into a tree that points into its text. A plan of
// 5,000 tasks is 25 MB of XML, of which a reader wants a tenth: this takes 20
// bytes an element, and a twentieth of the time of encoding/xml. Start at [Parse].
package xmltree

import (
	"cmp"
	"fmt"
	"html"
	"iter"
	"strings"
)

// What a document may hold.
const (
	MaxElements = 5_000_000
	maxDepth    = 256
)

const commentName = "!--"

// node has offsets in the text: of the name without its prefix, and of the content.
type node struct {
	name, nameEnd, from, to int32
	// end is the index of the first node that is not inside it.
	end int32
}

type document struct {
	text  string
	nodes []node
}

// Element is one of a document's. The zero value is an absent one, which has no content.
type Element struct {
	doc *document
	at  int32
}

// Parse returns the root of a document of under 2 GiB. It drops namespace prefixes, and expands no declared entity.
func Parse(text string) (Element, error) {
	count := strings.Count(text, "<") - strings.Count(text, "</")
	if count > MaxElements {
		return Element{}, fmt.Errorf("the XML has more than the limit of %d elements; export a part of the project", MaxElements)
	}
	p := parser{document: &document{text: text, nodes: make([]node, 0, count)}}
	for p.err == nil && (len(p.nodes) == 0 || len(p.open) > 0) {
		p.next()
	}
	return Element{p.document, 0}, p.err
}

func (d *document) line(offset int) int { return strings.Count(d.text[:offset], "\n") + 1 }

func (d *document) name(at int32) string { return d.text[d.nodes[at].name:d.nodes[at].nameEnd] }

// parser keeps its first fault.
type parser struct {
	*document
	at   int
	open []int32
	err  error
}

func (p *parser) fail(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf("line %d: this is not well-formed XML, or is cut short: %s", p.line(p.at), fmt.Sprintf(format, args...)))
}

// skipPast moves past the next mark, and reports whether there is one.
func (p *parser) skipPast(mark string) bool {
	found := strings.Index(p.text[p.at:], mark)
	if found < 0 {
		p.fail("the text ends inside an element")
		return false
	}
	p.at += found + len(mark)
	return true
}

// next reads the next tag or comment. It skips a declaration, and those that it holds in their turn.
func (p *parser) next() {
	found := p.skipPast("<")
	switch start, rest := int32(p.at), p.text[p.at:]; {
	case !found:
	case strings.HasPrefix(rest, "/"):
		p.endTag()
	case strings.HasPrefix(rest, "?"):
		p.skipPast("?>")
	case !strings.HasPrefix(rest, "!"):
		p.startTag()
	case strings.HasPrefix(rest, "![CDATA["):
		p.skipPast("]]>")
	case strings.HasPrefix(rest, commentName):
		p.at += len(commentName)
		if from := int32(p.at); p.skipPast("-->") && len(p.open) > 0 {
			p.nodes = append(p.nodes, node{start, from, from, int32(p.at - len("-->")), int32(len(p.nodes) + 1)})
		}
	}
}

// readName returns where the name starts after its prefix.
func (p *parser) readName() (from int) {
	for from = p.at; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == ':':
			from = p.at + 1
		case c <= ' ' || c == '>' || c == '/' || c == '<':
			return from
		}
	}
	return from
}

func (p *parser) startTag() {
	n := node{name: int32(p.readName()), end: int32(len(p.nodes) + 1)}
	if n.nameEnd = int32(p.at); n.name == n.nameEnd {
		p.fail("a tag has no name; write < in text as &lt;")
	}
	for p.err == nil && p.at < len(p.text) && p.text[p.at] != '>' {
		if p.at++; p.text[p.at-1] == '"' || p.text[p.at-1] == '\'' {
			p.skipPast(p.text[p.at-1 : p.at])
		}
	}
	if p.skipPast(">") && p.text[p.at-2] != '/' {
		p.open = append(p.open, int32(len(p.nodes)))
	}
	n.from, n.to = int32(p.at), int32(p.at)
	if p.nodes = append(p.nodes, n); len(p.open) > maxDepth {
		p.fail("elements nest deeper than the limit of %d", maxDepth)
	}
}

func (p *parser) endTag() {
	to := p.at - 1
	p.at++
	from := p.readName()
	if len(p.open) == 0 {
		p.fail("an end tag comes first")
		return
	}
	last := p.open[len(p.open)-1]
	if name := p.text[from:p.at]; name != p.name(last) {
		p.fail("<%.40s> is closed by </%.40s>", p.name(last), name)
	}
	p.nodes[last].to, p.nodes[last].end, p.open = int32(to), int32(len(p.nodes)), p.open[:len(p.open)-1]
	p.skipPast(">")
}

// Exists reports whether the element is in the document.
func (e Element) Exists() bool { return e.doc != nil }

// Name returns the element's name.
func (e Element) Name() string { return e.doc.name(e.at) }

// String says where the element is. It counts the lines, so it is for errors.
func (e Element) String() string { return fmt.Sprint("line ", e.doc.line(int(e.doc.nodes[e.at].name))) }

// Children lists the elements and comments just inside.
func (e Element) Children() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		if e.doc == nil {
			return
		}
		for at := e.at + 1; at < e.doc.nodes[e.at].end && yield(Element{e.doc, at}); {
			at = e.doc.nodes[at].end
		}
	}
}

// All lists the children that have a name.
func (e Element) All(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for child := range e.Children() {
			if child.Name() == name && !yield(child) {
				return
			}
		}
	}
}

// Child returns the first child that has a name.
func (e Element) Child(name string) Element {
	for child := range e.All(name) {
		return child
	}
	return Element{}
}

// Get returns, trimmed, the text of the first child that has a name, or else the attribute.
func (e Element) Get(name string) string {
	if child := e.Child(name); child.Exists() {
		return strings.TrimSpace(child.Text())
	}
	return strings.TrimSpace(e.Attribute(name))
}

// Comment returns what follows a mark in the first comment just inside that has it.
func (e Element) Comment(mark string) (text string, found bool) {
	for comment := range e.All(commentName) {
		n := e.doc.nodes[comment.at]
		if _, text, found = strings.Cut(e.doc.text[n.from:n.to], mark); found {
			break
		}
	}
	return text, found
}

// Text returns the characters before the element's first child element.
func (e Element) Text() string {
	if e.doc == nil {
		return ""
	}
	n := e.doc.nodes[e.at]
	text, rest, marked := strings.Cut(e.doc.text[n.from:n.to], "<")
	if !marked {
		return unescape(text)
	}
	var all strings.Builder
	for {
		all.WriteString(unescape(text))
		if data, is := strings.CutPrefix(rest, "![CDATA["); is {
			data, rest, _ = strings.Cut(data, "]]>")
			all.WriteString(plainLines(data))
		} else if comment, is := strings.CutPrefix(rest, commentName); is {
			_, rest, _ = strings.Cut(comment, "-->")
		} else {
			return all.String()
		}
		text, rest, _ = strings.Cut(rest, "<")
	}
}

// Attribute returns the value of an attribute, or "".
func (e Element) Attribute(name string) string {
	if e.doc == nil {
		return ""
	}
	n := e.doc.nodes[e.at]
	for rest := e.doc.text[n.nameEnd:n.from]; ; {
		key, value, _ := strings.Cut(rest, "=")
		if value = strings.TrimSpace(value); value == "" {
			return ""
		}
		if value, rest, _ = strings.Cut(value[1:], value[:1]); strings.TrimSpace(key) == name {
			return unescape(value)
		}
	}
}

func plainLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// unescape relies on XML's five entities being HTML's too.
func unescape(text string) string { return html.UnescapeString(plainLines(text)) }
