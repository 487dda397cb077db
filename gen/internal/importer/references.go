package importer

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// role is what a value is in a document of any version, which decides whether a $ref in it is a reference.
type role int

const (
	// structure is an object whose keys are OpenAPI's, or a list of them.
	structure role = iota
	// named is a map from the author's names to structures.
	named
	isSchema
	namedSchemas
	// literal is a value that is read as it stands, and unread one that no tool needs.
	literal
	unread
)

var roles = map[string]role{
	"schema": isSchema, "items": isSchema, "schemas": namedSchemas, "definitions": namedSchemas,
	"paths": named, "pathItems": named, "responses": named, "headers": named, "parameters": named, "requestBodies": named, "content": named,
	"encoding": named, "securitySchemes": named, "securityDefinitions": named, "variables": named,
	"default": literal, "enum": literal, "security": literal, "scopes": literal, "tags": literal, "callbacks": literal, "webhooks": literal,
	"example": unread, "examples": unread, "links": unread, "externalDocs": unread,
}

// of returns the role of a member or an item.
func (r role) of(key string) role {
	switch {
	case r == namedSchemas:
		return isSchema
	case r == named:
		return structure
	case strings.HasPrefix(key, ownPrefix) || key == multiSegmentKey:
		return literal
	case strings.HasPrefix(key, "x-"):
		return unread
	}
	return roles[key]
}

// maxCopied bounds what references expand to, since each may lead to many more.
const maxCopied = 1_000_000

// joiner makes one document of many files, so that an overlay reaches all of it.
type joiner struct {
	root    *tree.Node
	sources map[string]*tree.Node
	// schemas is where those of other files go, and prefix the start of a reference to one there.
	schemas *tree.Node
	prefix  string
	hoisted map[location]string
	copied  int
	err     error
}

// location is what a reference leads to.
type location struct{ file, pointer string }

// join puts in the document all that it refers to in other files.
func join(root *tree.Node) error {
	j := joiner{root: root, sources: map[string]*tree.Node{}, hoisted: map[location]string{}}
	holder, key := root, "definitions"
	if j.prefix = "#/definitions/"; !isSwagger(root) {
		holder, key, j.prefix = j.child(root, "components"), "schemas", "#/components/schemas/"
	}
	j.schemas = j.child(holder, key)
	// A schema that only names another file's keeps its own name.
	for _, member := range j.schemas.Members {
		if at, ok := j.locate(member.Value.Get("$ref")); ok && len(member.Value.Members) == 1 && !j.inRoot(at) && j.hoisted[at] == "" {
			if target := j.read(at, member.Value.Get("$ref")); target != nil {
				j.hoisted[at], *member.Value = j.prefix+pointerEscapes.Replace(member.Key), *target.Clone()
			}
		}
	}
	j.walk(root, structure, nil)
	return j.err
}

// child returns an object's member, which it adds or brings from another file if need be.
func (j *joiner) child(parent *tree.Node, key string) *tree.Node {
	if !parent.Get(key).Is(tree.Object) {
		parent.Set(key, tree.NewObject())
	}
	j.inline(parent.Get(key), nil)
	return parent.Get(key)
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1", "%", "%25")

// locate reports false for what is not a reference to a local file.
func (j *joiner) locate(ref *tree.Node) (location, bool) {
	file, pointer, _ := strings.Cut(ref.Str(), "#")
	if plain, err := url.PathUnescape(file); err == nil {
		file = plain
	}
	switch {
	case !ref.Is(tree.String) || strings.Contains(file, ":") || path.IsAbs(file):
		return location{}, false
	case file == "":
		return location{filepath.Clean(ref.Pos.File), pointer}, true
	}
	return location{filepath.Join(filepath.Dir(ref.Pos.File), filepath.FromSlash(file)), pointer}, true
}

func (j *joiner) inRoot(at location) bool { return at.file == filepath.Clean(j.root.Pos.File) }

// read returns what is at a location in another file, or nil if the file has no such part.
func (j *joiner) read(at location, ref *tree.Node) *tree.Node {
	if j.sources[at.file] == nil && j.err == nil {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(at.file))) {
			return nil
		}
		data, err := os.ReadFile(at.file)
		if err != nil {
			j.err = fmt.Errorf("%s: cannot read %s, which the document refers to (%w); put it there, or give the document as one file", ref.Pos, at.file, errors.Unwrap(err))
			return nil
		}
		j.sources[at.file], j.err = specfile.Parse(at.file, data)
	}
	return follow(j.sources[at.file], "#"+at.pointer)
}

// follow returns what a reference within a document leads to, or nil.
func follow(document *tree.Node, ref string) *tree.Node {
	pointer, local := strings.CutPrefix(ref, "#")
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	if node, _, ok := document.Follow(pointer); ok && local && (pointer == "" || pointer[0] == '/') {
		return node
	}
	return nil
}

// inline replaces a reference to another file with what is there, and returns the locations that are now being read.
func (j *joiner) inline(node *tree.Node, within []location) []location {
	for j.err == nil {
		ref := node.Get("$ref")
		at, ok := j.locate(ref)
		if !ok || j.inRoot(at) {
			if ok {
				j.retarget(ref, "#"+at.pointer)
			}
			break
		}
		target := j.read(at, ref)
		if target == nil || slices.Contains(within, at) || !j.count(target) {
			ref.Text = at.file + "#" + at.pointer // which leads nowhere in the document, and so is noted
			break
		}
		within = append(slices.Clip(within), at)
		*node = *overlaid(target, node)
	}
	return within
}

// count reports whether there is room for one more copy of a value.
func (j *joiner) count(value *tree.Node) bool {
	if value.Walk(func(*tree.Node) { j.copied++ }); j.copied > maxCopied && j.err == nil {
		j.err = fmt.Errorf("%s: the document's references expand past the limit of %d values", value.Pos, maxCopied)
	}
	return j.err == nil
}

func (j *joiner) retarget(ref *tree.Node, target string) {
	ref.Text, ref.Pos.File = target, j.root.Pos.File
}

// overlaid returns a reference's target with the keys that stand beside the $ref.
func overlaid(target, reference *tree.Node) *tree.Node {
	merged := target.Clone()
	for _, member := range reference.Members {
		if member.Key != "$ref" && merged.Kind == tree.Object {
			merged.Set(member.Key, member.Value)
		}
	}
	return merged
}

func (j *joiner) walk(node *tree.Node, r role, within []location) {
	if r == isSchema {
		j.hoistAll(node)
	}
	if r == isSchema || r == literal || r == unread {
		return
	}
	within = j.inline(node, within)
	for _, item := range node.Items {
		j.walk(item, structure, within)
	}
	for _, member := range node.Members {
		j.walk(member.Value, r.of(member.Key), within)
	}
}

func (j *joiner) hoistAll(root *tree.Node) {
	eachSchema(root, func(s *tree.Node) {
		j.hoist(s.Get("$ref"))
		// Bundlers let a reference stand for any value, so documents have them where JSON Schema does not.
		for _, keyword := range []string{"properties", "required", "enum", "description"} {
			if value := s.Get(keyword); value.Get("$ref").Is(tree.String) {
				j.inline(value, nil)
				if target := follow(j.root, value.Get("$ref").Str()); target != nil && j.count(target) {
					*value = *overlaid(target, value)
				}
			}
		}
		for _, entry := range s.Get("discriminator").Get("mapping").Fields() {
			// A value with neither is a schema's name.
			if strings.ContainsAny(entry.Value.Str(), "#/") || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(entry.Value.Str())) {
				j.hoist(entry.Value)
			}
		}
	})
}

// hoist moves the schema that a reference leads to among the document's own.
func (j *joiner) hoist(ref *tree.Node) {
	at, ok := j.locate(ref)
	if !ok {
		return
	}
	if j.inRoot(at) {
		j.retarget(ref, "#"+at.pointer)
		return
	}
	if j.hoisted[at] == "" {
		target := j.read(at, ref).Clone()
		if target == nil {
			ref.Text = at.file + "#" + at.pointer
			return
		}
		stem := strings.TrimSuffix(filepath.Base(at.file), filepath.Ext(at.file))
		if steps := tree.Steps(at.pointer); len(steps) > 0 {
			stem = steps[len(steps)-1]
		}
		name := stem
		for n := 2; j.schemas.Get(name) != nil; n++ {
			name = stem + "_" + strconv.Itoa(n)
		}
		j.hoisted[at] = j.prefix + pointerEscapes.Replace(name)
		j.schemas.Set(name, target)
		j.hoistAll(target)
	}
	j.retarget(ref, j.hoisted[at])
}
