// Package importer turns a tools/list result or an OpenAPI document into a toolset's spec files. Start at [Import].
package importer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// Toolset is an imported toolset, not yet written.
type Toolset struct {
	// name is the toolset's, and server that of the server that it is for.
	name, server string
	// files holds each file by its path within the toolset's folder.
	files map[string]*tree.Node
	tools []string
	notes []*note
}

// note is one kind of thing that was not carried over, and where.
type note struct {
	what   string
	places []string
	seen   map[string]bool
}

const manifestFile = "toolset.yaml"

// IsAPI reports whether a document describes an HTTP API.
func IsAPI(document *tree.Node) bool { return document.Get("openapi") != nil || isSwagger(document) }

// Import converts a document to the named toolset of a server. Call [Toolset.Settle] next.
func Import(server, name string, document *tree.Node, settings Settings) (*Toolset, error) {
	t := &Toolset{name: name, server: server, files: map[string]*tree.Node{}}
	var err error
	switch tools := toolList(document); {
	case IsAPI(document):
		if err := t.fromOpenAPI(document, settings); err != nil {
			return nil, err
		}
	case tools != nil && (settings.Overlays != nil || settings.InputDepth+settings.OutputDepth != ""):
		err = errors.New("an overlay and a depth are for an OpenAPI document, and this is a list of tools")
	case tools != nil:
		err = t.fromToolList(tools, settings)
		if nonEmpty(document.Get("nextCursor"), document.Get("result").Get("nextCursor")) != nil {
			t.note(document.Pos.File, "only one page of the server's tools is here, as there is a nextCursor; give its command after -- to get all")
		}
	default:
		err = errors.New(`this is neither a tools/list result, which has "tools", nor an OpenAPI document, which has "openapi" or "swagger"`)
	}
	if err == nil && len(t.tools) == 0 {
		err = errors.New("there is no tool to import")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", document.Pos, err)
	}
	t.shareRepeated()
	return t, nil
}

// Tools counts the tools.
func (t *Toolset) Tools() int { return len(t.tools) }

// Schemas counts the schemas that have files of their own.
func (t *Toolset) Schemas() int { return len(t.files) - len(t.tools) - 1 }

// Notes says what was not carried over, a line for each kind of thing, with at most so many of its places.
func (t *Toolset) Notes(listed int) []string {
	lines := make([]string, len(t.notes))
	for i, n := range t.notes {
		lines[i] = n.what + ": " + strings.Join(n.places[:min(len(n.places), listed)], ", ")
		if len(n.places) > listed {
			lines[i] += fmt.Sprintf(" and %d more", len(n.places)-listed)
		}
	}
	return lines
}

func (t *Toolset) note(place, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(t.notes, func(n *note) bool { return n.what == what })
	if i < 0 {
		t.notes, i = append(t.notes, &note{what: what, seen: map[string]bool{}}), len(t.notes)
	}
	if n := t.notes[i]; !n.seen[place] {
		n.places, n.seen[place] = append(n.places, place), true
	}
}

// freeFile returns an unused path in a folder, made safe for every file system.
func (t *Toolset) freeFile(folder, name, separator string) string {
	stem := []rune(goname.File(name, separator))
	base := folder + "/" + string(stem[:min(len(stem), 60)])
	file := base + ".yaml"
	for n := 2; t.files[file] != nil; n++ {
		file = base + separator + strconv.Itoa(n) + ".yaml"
	}
	return file
}

func (t *Toolset) addTool(tool *tree.Node) {
	name := tool.Get("name").Str()
	if slices.ContainsFunc(t.tools, func(file string) bool { return t.files[file].Get("name").Str() == name }) {
		t.note(name, "a second tool of the same name was left out")
		return
	}
	file := t.freeFile("tools", name, "_")
	t.files[file], t.tools = tool, append(t.tools, file)
}

// nonEmpty returns the first of values that is a string with something in it, or nil.
func nonEmpty(values ...*tree.Node) *tree.Node {
	for _, value := range values {
		if value.Is(tree.String) && strings.TrimSpace(value.Text) != "" {
			return value
		}
	}
	return nil
}

// object returns an object of keys and strings in turn, less the empty strings.
func object(pairs ...string) *tree.Node {
	node := tree.NewObject()
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			node.Set(pair[0], tree.NewString(pair[1]))
		}
	}
	return node
}

// list and strs return nil for no items, so that the key is left out.
func list(items []*tree.Node) *tree.Node {
	if len(items) == 0 {
		return nil
	}
	return tree.NewArray(items...)
}

func strs(values []string) *tree.Node { return list(tree.NewStrings(values...).Items) }

func typed(name string) *tree.Node { return tree.NewObject().Set("type", tree.NewString(name)) }

func refTo(target string) *tree.Node { return tree.NewObject().Set("$ref", tree.NewString(target)) }
