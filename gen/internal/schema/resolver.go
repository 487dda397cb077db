package schema

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// SharedFolder holds the schemas that any toolset may refer to.
const SharedFolder = "shared"

// Resolver resolves the schemas of one spec. Declare every file and root first, then call [Resolver.Parse].
type Resolver struct {
	findings *diag.List
	// files holds nil for a file that could not be read.
	files  map[string]*tree.Node
	sites  map[*tree.Node]*site
	parsed map[parseKey]*Schema
	joined map[string]*Schema
	// Overrides has the Go type of each format that has been given one.
	Overrides map[string]GoType
	// All is every schema that was parsed, in order.
	All     []*Schema
	created int
}

// Root is a schema that is not within another.
type Root struct {
	Node *tree.Node
	// Name is its Go name, and Prefix goes before those of its $defs.
	Name, Prefix string
	Folder       string
	// Standalone marks a root that is a whole file.
	Standalone bool
	// Formats enforces the format keyword.
	Formats bool
}

// document is a root and the resources that $id declares within it.
type document struct {
	Root
	resources map[string]*resource
}

type resource struct {
	uri     *url.URL
	root    *tree.Node
	anchors map[string]*tree.Node
	dynamic map[string]*tree.Node
}

// site is where a schema stands.
type site struct {
	document   *document
	resource   *resource
	name       string
	standalone bool
}

// NewResolver returns a resolver that reports to findings.
func NewResolver(findings *diag.List) *Resolver {
	return &Resolver{
		findings: findings, files: map[string]*tree.Node{}, sites: map[*tree.Node]*site{},
		parsed: map[parseKey]*Schema{}, joined: map[string]*Schema{}, Overrides: map[string]GoType{},
	}
}

// AddFile makes a file a target for references. Node is nil if it could not be read.
func (r *Resolver) AddFile(file string, node *tree.Node) { r.files[file] = node }

// Declare records a root's place and anchors.
func (r *Resolver) Declare(root Root) {
	doc := &document{Root: root, resources: map[string]*resource{}}
	base := doc.addResource(&url.URL{Scheme: "file", Path: "/" + root.Node.Pos.File}, root.Node)
	r.index(root.Node, site{document: doc, resource: base, name: root.Name, standalone: root.Standalone})
}

func (doc *document) addResource(uri *url.URL, root *tree.Node) *resource {
	res := &resource{uri: uri, root: root, anchors: map[string]*tree.Node{}, dynamic: map[string]*tree.Node{}}
	doc.resources[uri.String()] = res
	return res
}

func (r *Resolver) index(node *tree.Node, at site) {
	if id, anchor, _ := strings.Cut(node.Get("$id").Str(), "#"); id != "" {
		if uri, err := at.resource.uri.Parse(id); err == nil {
			at.resource = at.document.addResource(uri, node)
		}
	} else if anchor != "" {
		at.resource.anchors[anchor] = node
	}
	if anchor := node.Get("$anchor"); anchor != nil {
		at.resource.anchors[anchor.Text] = node
	}
	if anchor := node.Get("$dynamicAnchor"); anchor != nil {
		at.resource.anchors[anchor.Text], at.resource.dynamic[anchor.Text] = node, node
	}
	if name := node.Get("x-go-name"); name != nil && wantIdentifier(name) == "" {
		at.name = name.Text
	}
	r.sites[node] = &at
	EachSubschema(node, func(keyword, step string, sub *tree.Node) {
		inner := at
		inner.standalone = keyword == "$defs" || keyword == "definitions"
		inner.name = subschemaName(at.name, at.document.Prefix, node, keyword, step)
		r.index(sub, inner)
	})
}

// target finds what a reference names. It returns nil, having said why, if that is nothing.
func (r *Resolver) target(at *site, ref *tree.Node) *tree.Node {
	address, fragment, _ := strings.Cut(ref.Text, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	res := at.resource
	if uri, err := res.uri.Parse(address); address != "" && err == nil {
		res = at.document.resources[uri.String()]
	} else if address != "" {
		res = nil
	}
	if res == nil {
		return r.targetInFile(at, ref, address, fragment)
	}
	// A schema written inside a tool's file may also point from that file's root.
	if _, _, inside := res.root.Follow(fragment); !inside && strings.HasPrefix(fragment, "/") && res.root.Get(tree.Steps(fragment)[0]) == nil {
		if file := r.files[ref.Pos.File]; file.Get(tree.Steps(fragment)[0]) != nil {
			return r.within(file, nil, at, ref, fragment)
		}
	}
	return r.within(res.root, res, at, ref, fragment)
}

func (r *Resolver) targetInFile(at *site, ref *tree.Node, address, fragment string) *tree.Node {
	if strings.Contains(address, ":") {
		r.findings.Add(ref.Pos, "unknown-ref", "%q is outside the spec, and nothing is fetched; save it under schemas/ and refer to that file", address)
		return nil
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	file := path.Join(path.Dir(ref.Pos.File), address)
	root, exists := r.files[file]
	if !exists {
		r.findings.Add(ref.Pos, "unknown-ref", "there is no file %s%s", file, r.fileHint(file))
	}
	if root == nil {
		return nil
	}
	var res *resource
	if site := r.sites[root]; site != nil {
		res = site.resource
	} else if fragment == "" {
		r.findings.Add(ref.Pos, "unknown-ref", "%s is not a schema; point into it, as %s#/input", file, address)
		return nil
	}
	return r.within(root, res, at, ref, fragment)
}

func (r *Resolver) fileHint(missing string) string {
	// An extension that two names share does not make them alike.
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	byName := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(r.files)) {
		if name := stem(file); byName[name] == "" || path.Dir(file) == path.Dir(missing) {
			byName[name] = file
		}
	}
	if near := codec.Nearest(stem(missing), slices.Sorted(maps.Keys(byName))); near != "" {
		return fmt.Sprintf("; did you mean %s?", byName[near])
	}
	return "; a path is relative to the file that it is written in"
}

// within finds a fragment below root. Res is nil if root is not a schema.
func (r *Resolver) within(root *tree.Node, res *resource, from *site, ref *tree.Node, fragment string) *tree.Node {
	if fragment != "" && !strings.HasPrefix(fragment, "/") {
		if res == nil || res.anchors[fragment] == nil {
			r.findings.Add(ref.Pos, "unknown-ref", "there is no anchor %q; a pointer starts with #/", fragment)
			return nil
		}
		return res.anchors[fragment]
	}
	node, failed, ok := root.Follow(fragment)
	if !ok {
		r.findings.Add(ref.Pos, "unknown-ref", "%q leads nowhere: there is no %q%s", ref.Text, failed, diag.Hint(failed, node.Keys()))
		return nil
	}
	if r.sites[node] == nil {
		at := *from
		if res != nil {
			at = *r.sites[res.root]
		}
		at.name, at.standalone = at.document.Prefix+goname.Exported(path.Base(fragment)), true
		r.index(node, at)
	}
	return node
}
