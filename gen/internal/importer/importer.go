// Package importer turns a tools/list result or an OpenAPI document into a toolset's spec files. Start at [Import].
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// Selection picks OpenAPI operations, or a list's tools. With neither field set it picks all.
type Selection struct {
	// Names may hold * and ? wildcards.
	Names []string
	Tags  []string
}

// Toolset is an imported toolset, not yet written.
type Toolset struct {
	name string
	// files holds each file by its path within the toolset's folder.
	files map[string]*tree.Node
	tools []string
	notes []note
}

// note is one thing that was not carried over, and where.
type note struct {
	what   string
	places []string
}

const manifestFile = "toolset.yaml"

// Import converts a document. Call [Toolset.Settle] next.
func Import(name string, document *tree.Node, selection Selection) (*Toolset, error) {
	t := &Toolset{name: name, files: map[string]*tree.Node{}}
	var err error
	switch list := toolList(document); {
	case document.Get("openapi") != nil:
		err = t.fromOpenAPI(document, selection)
	case document.Get("swagger") != nil:
		err = errors.New("this is Swagger 2.0; convert it to OpenAPI 3 first")
	case list != nil:
		err = t.fromToolList(list, selection)
		if nonEmpty(document.Get("nextCursor"), document.Get("result").Get("nextCursor")) != nil {
			t.note(document.Pos.File, "only one page of the server's tools is here, as there is a nextCursor; give its command after -- to get all")
		}
	default:
		err = errors.New(`this is neither a tools/list result, which has "tools", nor an OpenAPI document, which has "openapi"`)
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

// Notes says what was not carried over, a line for each kind of thing.
func (t *Toolset) Notes() []string {
	lines := make([]string, len(t.notes))
	for i, n := range t.notes {
		const listed = 8
		lines[i] = n.what + ": " + strings.Join(n.places[:min(len(n.places), listed)], ", ")
		if len(n.places) > listed {
			lines[i] += fmt.Sprintf(" and %d more", len(n.places)-listed)
		}
	}
	return lines
}

func (t *Toolset) note(place, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(t.notes, func(n note) bool { return n.what == what })
	if i < 0 {
		t.notes, i = append(t.notes, note{what: what}), len(t.notes)
	}
	if !slices.Contains(t.notes[i].places, place) {
		t.notes[i].places = append(t.notes[i].places, place)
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

func textOr(value *tree.Node, fallback string) *tree.Node {
	return cmp.Or(nonEmpty(value), tree.NewString(fallback))
}

func typed(name string) *tree.Node { return tree.NewObject().Set("type", tree.NewString(name)) }

func refTo(target string) *tree.Node { return tree.NewObject().Set("$ref", tree.NewString(target)) }
