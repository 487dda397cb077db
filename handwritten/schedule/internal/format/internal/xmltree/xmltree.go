// Package xmltree reads XML into a tree that points into its text. A plan of
// 5,000 tasks is 25 MB of XML, of which a reader wants a tenth: this takes 20
// bytes an element, and a twentieth of the time of encoding/xml. Start at [Parse].
package xmltree

import (
	"errors"
	"fmt"
	"html"
	"iter"
	"math"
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

// Parse returns the root of a document. It drops namespace prefixes, and expands no declared entity.
func Parse(text string) (Element, error) {
	if len(text) > math.MaxInt32 {
		return Element{}, errors.New("the XML is over 2 GiB")
	}
	count := strings.Count(text, "<") - strings.Count(text, "</")
	if count > MaxElements {
		return Element{}, fmt.Errorf("the XML has more than the limit of %d elements; export a part of the project", MaxElements)
	}
	p := parser{document: &document{text: text, nodes: make([]node, 0, count)}}
	for len(p.nodes) == 0 || len(p.open) > 0 {
		if err := p.next(); err != nil {
			return Element{}, fmt.Errorf("line %d: this is not well-formed XML, or is cut short: %w", p.line(p.at), err)
		}
	}
	return Element{p.document, 0}, nil
}

func (d *document) line(offset int) int { return strings.Count(d.text[:offset], "\n") + 1 }

func (d *document) name(at int32) string { return d.text[d.nodes[at].name:d.nodes[at].nameEnd] }

type parser struct {
	*document
	at   int
	open []int32
}

var errCutShort = errors.New("the text ends inside an element")

// skipPast moves past the next mark.
func (p *parser) skipPast(mark string) error {
	found := strings.Index(p.text[p.at:], mark)
	if found < 0 {
		return errCutShort
	}
	p.at += found + len(mark)
	return nil
}

// next reads the next tag, comment or declaration.
func (p *parser) next() error {
	if err := p.skipPast("<"); err != nil {
		return err
	}
	switch start, rest := p.at, p.text[p.at:]; {
	case strings.HasPrefix(rest, "/"):
		return p.endTag()
	case strings.HasPrefix(rest, "?"):
		return p.skipPast("?>")
	case !strings.HasPrefix(rest, "!"):
		return p.startTag()
	case strings.HasPrefix(rest, "![CDATA["):
		return p.skipPast("]]>")
	case strings.HasPrefix(rest, commentName):
		p.at += len(commentName)
		err, from := p.skipPast("-->"), int32(start+len(commentName))
		if err == nil && len(p.open) > 0 {
			p.nodes = append(p.nodes, node{int32(start), from, from, int32(p.at - len("-->")), int32(len(p.nodes) + 1)})
		}
		return err
	}
	// A declaration. Those that it holds are skipped in their turn.
	return nil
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

func (p *parser) startTag() error {
	n := node{name: int32(p.readName()), end: int32(len(p.nodes) + 1)}
	if n.nameEnd = int32(p.at); n.name == n.nameEnd {
		return errors.New("a tag has no name; write < in text as &lt;")
	}
	for ; p.at < len(p.text) && p.text[p.at] != '>'; p.at++ {
		if c := p.text[p.at]; c == '"' || c == '\'' {
			closing := strings.IndexByte(p.text[p.at+1:], c)
			if closing < 0 {
				return errCutShort
			}
			p.at += closing + 1
		}
	}
	if err := p.skipPast(">"); err != nil {
		return err
	}
	n.from, n.to = int32(p.at), int32(p.at)
	if p.text[p.at-2] != '/' {
		p.open = append(p.open, int32(len(p.nodes)))
	}
	if p.nodes = append(p.nodes, n); len(p.open) > maxDepth {
		return fmt.Errorf("elements nest deeper than the limit of %d", maxDepth)
	}
	return nil
}

func (p *parser) endTag() error {
	to := p.at - 1
	p.at++
	from := p.readName()
	if len(p.open) == 0 {
		return errors.New("an end tag comes first")
	}
	last := p.open[len(p.open)-1]
	if name := p.text[from:p.at]; name != p.name(last) {
		return fmt.Errorf("<%.40s> is closed by </%.40s>", p.name(last), name)
	}
	p.nodes[last].to, p.nodes[last].end, p.open = int32(to), int32(len(p.nodes)), p.open[:len(p.open)-1]
	return p.skipPast(">")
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
