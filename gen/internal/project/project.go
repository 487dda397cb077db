// Package project joins the generator to a folder on disk: it finds the spec
// and the module, works out what has to change, and applies that all or nothing.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/ir"
)

// SpecDir is the spec's folder within a project's.
const SpecDir = "spec"

// Load reads the spec of the project in dir.
func Load(dir string) (*ir.Model, error) {
	if _, err := os.Stat(filepath.Join(dir, SpecDir)); err != nil {
		return nil, fmt.Errorf("there is no %s/tenon.yaml in %s; run this in a project's folder, or make one with tenongen init", SpecDir, absolute(dir))
	}
	return ir.Load(os.DirFS(filepath.Join(dir, SpecDir)), SpecDir)
}

func absolute(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		return abs
	}
	return dir
}

// Locate says where in Go's terms a model's code goes.
func Locate(dir string, model *ir.Model) (emit.Project, error) {
	root, text, err := Module(dir)
	if err != nil {
		return emit.Project{}, err
	}
	below, _ := filepath.Rel(root, absolute(dir))
	importPath := path.Join(modfile.ModulePath(text), filepath.ToSlash(below))
	return emit.Project{Model: model, ImportPath: importPath, HasMain: HasSource(filepath.Join(dir, model.Main))}, nil
}

// Module returns the folder of the module that dir is in, and its go.mod.
func Module(dir string) (root string, text []byte, err error) {
	for root = absolute(dir); ; root = filepath.Dir(root) {
		if text, err = os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
			return root, text, nil
		}
		if root == filepath.Dir(root) {
			return "", nil, fmt.Errorf("there is no go.mod in or above %s; run go mod init there, or start with tenongen init", absolute(dir))
		}
	}
}

// HasSource reports whether a folder holds hand-written Go other than tests.
func HasSource(dir string) bool {
	entries, _ := os.ReadDir(dir) // a missing folder holds none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isGenerated(filepath.Join(dir, name)) {
			return true
		}
	}
	return false
}

// Plan works out what generating would change, and touches nothing.
func Plan(dir string, p emit.Project) (*Changes, error) {
	generated, err := emit.Generate(p)
	if err != nil {
		return nil, err
	}
	changes := NewChanges(dir)
	if err := changes.replaceGenerated(generated); err != nil {
		return nil, err
	}
	if err := changes.removeLeftovers(p.Output, generated); err != nil {
		return nil, err
	}
	for _, toolset := range p.Toolsets {
		if HasSource(filepath.Join(dir, p.Handlers, toolset.Folder)) {
			if err := changes.addStubs(p, toolset); err != nil {
				return nil, err
			}
			continue
		}
		scaffold, err := emit.Scaffold(p, toolset)
		if err != nil {
			return nil, err
		}
		maps.Copy(changes.Write, scaffold)
	}
	return changes, nil
}

// Generate loads the spec in dir and plans its generation.
func Generate(dir string) (*Changes, error) {
	model, err := Load(dir)
	if err != nil {
		return nil, err
	}
	p, err := Locate(dir, model)
	if err != nil {
		return nil, err
	}
	changes, err := Plan(dir, p)
	if err == nil {
		changes.Unlisted = unlisted(dir, model)
	}
	return changes, err
}

// unlisted returns the spec's folders that look like toolsets, but that tenon.yaml does not name.
func unlisted(dir string, model *ir.Model) []string {
	var names []string
	spec := os.DirFS(filepath.Join(dir, SpecDir))
	for _, part := range []string{"tools", "resources", "prompts"} {
		found, _ := fs.Glob(spec, "[a-z]*/"+part) // the pattern is sound
		for _, folder := range found {
			name := path.Dir(folder)
			if name != "shared" && !slices.ContainsFunc(model.Toolsets, func(t *ir.Toolset) bool { return t.Name == name }) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Changes) replaceGenerated(files emit.Files) error {
	for name, content := range files {
		old, err := os.ReadFile(c.path(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		// Git may have changed the line ends on checkout.
		case strings.ReplaceAll(string(old), "\r\n", "\n") == string(content):
			continue
		case !isGenerated(c.path(name)) && !isGeneratedName(name):
			return fmt.Errorf("%s was not written by tenongen, and generating would overwrite it; move it away", name)
		}
		c.Write[name] = content
	}
	return nil
}

// isGeneratedName reports whether a file's name alone marks it as the generator's, whatever has happened to its header.
func isGeneratedName(name string) bool {
	return strings.HasSuffix(name, "_gen.go") || strings.HasSuffix(name, "_gen_test.go")
}

func (c *Changes) removeLeftovers(output string, files emit.Files) error {
	err := fs.WalkDir(os.DirFS(c.dir), output, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[name] == nil && isGenerated(c.path(name)) {
			c.Remove = append(c.Remove, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func isGenerated(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 64)
	n, _ := f.Read(start)
	return strings.Contains(string(start[:n]), emit.Marker)
}
