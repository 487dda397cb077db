// Package load reads a spec folder and checks each file against the spec format. Start at [Load].
package load

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
)

// Spec is the files of a spec folder. Those that could not be read are left out.
type Spec struct {
	// Server is tenon.yaml; it is nil if that could not be read.
	Server   *specformat.Server
	Shared   []*tree.Node
	Toolsets []*Toolset
	Places   specformat.Places
	// Files holds every YAML or JSON file by its path, for references, with nil for one that could not be read.
	Files map[string]*tree.Node
}

// Toolset is the files of one toolset's folder.
type Toolset struct {
	Name      string
	Manifest  *specformat.Toolset
	Tools     []*specformat.Tool
	Resources []*specformat.Resource
	Prompts   []*specformat.Prompt
	Forms     []*specformat.Form
	Schemas   []*tree.Node
	Families  []Family
	Docs      []Doc
}

// Family is a family's own file and its members'.
type Family struct {
	Name     string
	Manifest *specformat.Family
	Members  []*specformat.Member
}

// Doc is a Markdown file.
type Doc struct{ File, Text string }

var extensions = []string{".yaml", ".yml", ".json"}

// reservedToolsets would share a folder with something else.
var reservedToolsets = []string{"shared", "content", "docs", "internal", "testdata", "vendor"}

type loader struct {
	fsys     fs.FS
	label    string
	findings *diag.List
	spec     *Spec
}

// Load reads the spec at the root of fsys, and adds all that is wrong with its
// files to findings. Label is the folder's path as messages are to show it.
func Load(fsys fs.FS, label string, findings *diag.List) *Spec {
	l := &loader{fsys: fsys, label: label, findings: findings, spec: &Spec{Files: map[string]*tree.Node{}, Places: specformat.Places{}}}
	if l.spec.Server = typed[specformat.Server](l, l.manifest(".", "tenon")); l.spec.Server == nil {
		return l.spec
	}
	l.spec.Shared = l.folder("shared")
	for i, name := range l.spec.Server.Toolsets {
		pos := l.spec.Places.Of(&l.spec.Server.Toolsets[i])
		if slices.Contains(reservedToolsets, name) {
			findings.Add(pos, "reserved-name", "a toolset cannot be called %q, which is the name of another folder", name)
		} else if _, err := fs.Stat(fsys, name); err != nil {
			findings.Add(pos, "missing-file", "there is no folder %s%s", l.shown(name), diag.Hint(name, l.subfolders(".")))
		} else {
			l.spec.Toolsets = append(l.spec.Toolsets, l.toolset(name))
		}
	}
	return l.spec
}

// typed reads a file, which may be nil, as one of the format's kinds.
func typed[T any](l *loader, node *tree.Node) *T {
	if node == nil {
		return nil
	}
	file := specformat.Read[T](node, l.spec.Places, l.findings)
	if file == nil {
		l.spec.Files[node.Pos.File] = nil
	}
	return file
}

func typedFolder[T any](l *loader, dir string) []*T {
	var files []*T
	for _, node := range l.folder(dir) {
		if file := typed[T](l, node); file != nil {
			files = append(files, file)
		}
	}
	return files
}

func (l *loader) shown(file string) string { return path.Join(l.label, file) }

func (l *loader) toolset(name string) *Toolset {
	t := &Toolset{
		Name:      name,
		Tools:     typedFolder[specformat.Tool](l, name+"/tools"),
		Resources: typedFolder[specformat.Resource](l, name+"/resources"),
		Prompts:   typedFolder[specformat.Prompt](l, name+"/prompts"),
		Forms:     typedFolder[specformat.Form](l, name+"/forms"),
		Schemas:   l.folder(name + "/schemas"),
	}
	if l.find(name, "toolset") != "" {
		t.Manifest = typed[specformat.Toolset](l, l.manifest(name, "toolset"))
	}
	if t.Manifest == nil {
		t.Manifest = typed[specformat.Toolset](l, &tree.Node{Kind: tree.Object, Pos: diag.Start(l.shown(name + "/toolset.yaml"))})
	}
	for _, family := range l.subfolders(name + "/families") {
		dir := name + "/families/" + family
		if manifest := typed[specformat.Family](l, l.manifest(dir, "family")); manifest != nil {
			t.Families = append(t.Families, Family{Name: family, Manifest: manifest, Members: typedFolder[specformat.Member](l, dir)})
		}
	}
	for _, file := range l.files(name+"/docs", ".md") {
		if text := l.text(file); text != nil {
			t.Docs = append(t.Docs, Doc{File: l.shown(file), Text: string(text)})
		}
	}
	l.refuseStrays(name)
	return t
}

// refuseStrays reports spec files that would otherwise be passed over in silence.
func (l *loader) refuseStrays(toolset string) {
	for _, file := range l.files(toolset, extensions...) {
		folder, _, _ := strings.Cut(strings.TrimPrefix(file, toolset+"/"), "/")
		if _, read := l.spec.Files[l.shown(file)]; !read && folder != "docs" && folder != "import.yaml" {
			l.findings.Add(diag.Start(l.shown(file)), "stray-file", "this file is not in a place that is read%s",
				diag.Hint(folder, []string{"toolset.yaml", "tools", "resources", "prompts", "forms", "schemas", "families"}))
		}
	}
}

// find returns the file in dir with that name and any of the extensions, or "".
func (l *loader) find(dir, name string) string {
	for _, extension := range extensions {
		if _, err := fs.Stat(l.fsys, path.Join(dir, name+extension)); err == nil {
			return path.Join(dir, name+extension)
		}
	}
	return ""
}

func (l *loader) manifest(dir, name string) *tree.Node {
	file := l.find(dir, name)
	if file == "" {
		l.findings.Add(diag.Start(l.shown(path.Join(dir, name+".yaml"))), "missing-file", "this file is needed, and does not exist")
		return nil
	}
	return l.file(file)
}

// folder reads the files below dir that have not been read yet.
func (l *loader) folder(dir string) []*tree.Node {
	var nodes []*tree.Node
	for _, file := range l.files(dir, extensions...) {
		if _, read := l.spec.Files[l.shown(file)]; read {
			continue
		}
		if node := l.file(file); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (l *loader) file(file string) *tree.Node {
	l.spec.Files[l.shown(file)] = nil
	text := l.text(file)
	if text == nil {
		return nil
	}
	node, err := specfile.Parse(l.shown(file), text)
	if err != nil {
		l.fail(file, err)
		return nil
	}
	l.spec.Files[l.shown(file)] = node
	return node
}

func (l *loader) text(file string) []byte {
	data, err := fs.ReadFile(l.fsys, file)
	if err == nil {
		data, err = specfile.Text(l.shown(file), data)
	}
	if err != nil {
		l.fail(file, err)
		return nil
	}
	return append([]byte{}, data...)
}

func (l *loader) fail(file string, err error) {
	if findings, ok := errors.AsType[diag.List](err); ok {
		*l.findings = append(*l.findings, findings...)
		return
	}
	l.findings.Add(diag.Start(l.shown(file)), "unreadable", "%v", err)
}

// files lists the files below dir that have one of the extensions, in name order, less hidden ones such as an editor's.
func (l *loader) files(dir string, extensions ...string) []string {
	var files []string
	entries, err := fs.ReadDir(l.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.fail(dir, err)
	}
	for _, entry := range entries {
		file := path.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			files = append(files, l.files(file, extensions...)...)
		case slices.Contains(extensions, strings.ToLower(path.Ext(file))):
			files = append(files, file)
		}
	}
	return files
}

func (l *loader) subfolders(dir string) []string {
	entries, _ := fs.ReadDir(l.fsys, dir) // an unreadable folder is reported when its files are listed
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}
