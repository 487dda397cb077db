package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/project"
)

const toolSpec = `name: %s
description: Say what the tool does, and when a model should use it.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true}
input:
  type: object
  additionalProperties: false
  properties:
    text: {type: string, description: Replace this with the tool's arguments.}
output:
  type: object
  required: [text]
  properties:
    text: {type: string}
examples:
  - input: {}
`

var (
	toolsetName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
	toolName    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
)

// CheckToolsetName refuses a name that cannot be a folder and a Go package.
func CheckToolsetName(name string) error {
	if !toolsetName.MatchString(name) {
		return fmt.Errorf("a toolset cannot be called %q; use lower-case letters, digits, - and _, starting with a letter", name)
	}
	return nil
}

// NewTool plans a tool's spec, handler stub and test, its toolset if that is new, and the generation that follows.
func NewTool(dir, toolset, name string) (*project.Changes, error) {
	if err := CheckToolsetName(toolset); err != nil {
		return nil, err
	}
	if !toolName.MatchString(name) {
		return nil, fmt.Errorf("a tool cannot be called %q; use up to 64 letters, digits, - and _, as in get_forecast", name)
	}
	manifest, err := project.AddToolset(dir, toolset)
	if err != nil {
		return nil, err
	}
	own := emit.Files{path.Join(project.SpecDir, toolset, "tools", name+".yaml"): fmt.Appendf(nil, toolSpec, name)}
	if err := project.NewChanges(dir).Create(own); err != nil {
		return nil, err
	}
	model, err := project.LoadDraft(dir, project.Merge(manifest, own))
	if err != nil {
		return nil, err
	}
	p, err := project.Locate(dir, model)
	if err != nil {
		return nil, err
	}
	t := model.Toolsets[slices.IndexFunc(model.Toolsets, func(t *ir.Toolset) bool { return t.Folder == toolset })]
	tool := t.Tools[slices.IndexFunc(t.Tools, func(tool *ir.Tool) bool { return tool.Name == name })]
	handlers := project.ReadHandlers(filepath.Join(dir, model.Handlers, toolset), p.MethodNames(t))
	stub, err := emit.ScaffoldTool(p, t, tool, cmp.Or(handlers.Receiver, "*handler"))
	if err != nil {
		return nil, err
	}
	changes, err := project.Plan(dir, p)
	if err != nil {
		return nil, err
	}
	changes.Update(manifest)
	return changes, changes.Create(project.Merge(own, stub))
}
