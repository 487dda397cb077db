// Package scaffold plans the files of a new project and of a new tool.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/project"
)

//go:embed template
var templates embed.FS

// names fill in the templates.
type names struct {
	// Module is the project's, and Tenon the runtime's.
	Module, Tenon string
	// Command is the main package's folder, and Name the server's.
	Command, Name string
}

var notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9-]+`)

// Init plans a project in dir that builds, serves a sample tool and passes its tests.
func Init(dir, modulePath string, source Source) (*project.Changes, error) {
	if err := checkModule(modulePath); err != nil {
		return nil, fmt.Errorf("%w; give a path such as example.com/you/weather", err)
	}
	command := path.Base(modulePath)
	if prefix, major, ok := module.SplitPathVersion(modulePath); ok && strings.HasPrefix(major, "/") {
		command = path.Base(prefix)
	}
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(command), "-"), "-")
	if name == "" {
		name = "server"
	}
	// The go command passes over such folders.
	if command == "testdata" || strings.IndexAny(command, "_.") == 0 {
		command = strings.Replace(name, "testdata", "server", 1)
	}
	own, err := render(names{Module: modulePath, Tenon: emit.Module, Command: command, Name: name})
	if err != nil {
		return nil, err
	}
	requirements, err := source.moduleFiles(modulePath)
	if err != nil {
		return nil, err
	}
	changes := project.NewChanges(dir)
	changes.KeepExisting(own, "README.md", ".gitignore", ".github/workflows/ci.yml")
	if err := changes.Create(project.Merge(own, requirements)); err != nil {
		return nil, err
	}
	model, err := project.LoadDraft(dir, own)
	if err != nil {
		return nil, err
	}
	generated, err := project.Plan(dir, emit.Project{Model: model, ImportPath: modulePath, HasMain: true})
	if err != nil {
		return nil, err
	}
	changes.Write = project.Merge(generated.Write, changes.Write)
	return changes, nil
}

// checkModule refuses the paths under which a project could not build.
func checkModule(modulePath string) error {
	if err := module.CheckImportPath(modulePath); err != nil {
		return err
	}
	switch {
	case modulePath == emit.Module:
		return fmt.Errorf("%s is Tenon's own module", modulePath)
	case slices.Contains(strings.Split(modulePath, "/"), "vendor"):
		return errors.New(`the go command cannot import from a path that has the element "vendor"`)
	case isStandard(modulePath):
		return fmt.Errorf("%s is a package of Go's standard library", modulePath)
	}
	return nil
}

func isStandard(importPath string) bool {
	if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
		return false
	}
	root, _ := exec.Command("go", "env", "GOROOT").Output() // with no go command there is nothing to clash with
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", importPath, "*.go"))
	return len(root) > 0 && len(files) > 0
}

func render(data names) (emit.Files, error) {
	files := emit.Files{}
	rename := strings.NewReplacer("template/", "", ".tmpl", "", "dot.", ".", "cmd/main/", "cmd/"+data.Command+"/")
	return files, fs.WalkDir(templates, "template", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, name)).Execute(&text, data); err != nil {
			return err
		}
		name = rename.Replace(name)
		if files[name] = text.Bytes(); path.Ext(name) == ".go" {
			files[name], err = format.Source(text.Bytes())
		}
		return err
	})
}
