// Package diff tells the changes between two specs that break callers from those that do not. Start at [Compare].
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

type differ struct{ findings diag.List }

// Compare lists the changes from before to after: breaking ones as errors, and safe ones as notices.
func Compare(before, after *ir.Model) diag.List {
	var d differ
	d.flags(before, after)
	match(&d, "toolset", before.Toolsets, after.Toolsets, func(t *ir.Toolset) (string, *tree.Node) { return t.Folder, t.Source }, d.toolset)
	return d.findings.Sorted()
}

func (d *differ) add(breaking bool, pos diag.Pos, rule, format string, args ...any) {
	finding := diag.Finding{Pos: pos, Severity: diag.Notice, Rule: rule, Message: "safe: " + fmt.Sprintf(format, args...)}
	if breaking {
		finding.Severity, finding.Message = diag.Error, "breaking: "+fmt.Sprintf(format, args...)
	}
	d.findings = append(d.findings, finding)
}

// match pairs things by name, reporting those that are gone or new.
func match[T any](d *differ, kind string, before, after []T, identify func(T) (string, *tree.Node), compare func(before, after T)) {
	find := func(list []T, name string) int {
		return slices.IndexFunc(list, func(item T) bool { other, _ := identify(item); return other == name })
	}
	for _, item := range before {
		name, source := identify(item)
		if i := find(after, name); i >= 0 {
			compare(item, after[i])
		} else {
			d.add(true, source.Pos, kind+"-removed", "the %s %s was removed", kind, name)
		}
	}
	for _, item := range after {
		if name, source := identify(item); find(before, name) < 0 {
			d.add(false, source.Pos, kind+"-added", "the %s %s was added", kind, name)
		}
	}
}

func named(node *tree.Node) (string, *tree.Node) { return node.Get("name").Str(), node }

func allFlags(m *ir.Model) []*tree.Node {
	flags := slices.Clone(m.Source.Get("flags").Elements())
	for _, toolset := range m.Toolsets {
		flags = append(flags, toolset.Source.Get("flags").Elements()...)
	}
	return flags
}

func (d *differ) flags(before, after *ir.Model) {
	if before.Catalog.Name != after.Catalog.Name {
		d.add(true, after.Source.Pos, "server-renamed", "the server was renamed, and its environment variables with it")
	}
	match(d, "flag", allFlags(before), allFlags(after), named, func(old, flag *tree.Node) {
		retyped := flag.Get("type").Str() != old.Get("type").Str() && flag.Get("type") != nil && flag.Get("type").Text != "string"
		if retyped || flag.Get("default").Str() != old.Get("default").Str() {
			d.add(true, flag.Pos, "flag-changed", "the type or the default of --%s changed", flag.Get("name").Str())
		}
	})
}

func (d *differ) toolset(before, after *ir.Toolset) {
	match(d, "tool", before.Tools, after.Tools, func(t *ir.Tool) (string, *tree.Node) { return t.Name, t.Source }, d.tool)
	match(d, "resource", before.Resources, after.Resources, func(r *ir.Resource) (string, *tree.Node) { return uriShape(r.URI), r.Source }, d.resource)
	match(d, "prompt", before.Prompts, after.Prompts, func(p *ir.Prompt) (string, *tree.Node) { return p.Name, p.Source }, func(old, p *ir.Prompt) {
		d.input("the prompt "+p.Name, p.Source.Pos, old.Params.Schema, p.Params.Schema)
	})
	for _, old := range before.Source.Get("limits").Elements() {
		for _, limit := range after.Source.Get("limits").Elements() {
			if order := schema.Rat(limit.Get("value")).Cmp(schema.Rat(old.Get("value"))); order != 0 && tree.Equal(old.Get("name"), limit.Get("name")) {
				d.add(order < 0, limit.Pos, "limit-changed", "the limit %s went from %s to %s", limit.Get("name").Str(), old.Get("value").Str(), limit.Get("value").Str())
			}
		}
	}
	d.output("a failure of "+after.Folder, after.Source.Pos, schemaOf(before.Failure), schemaOf(after.Failure))
	d.families(before, after)
}

func schemaOf(t *ir.Type) *schema.Schema {
	if t == nil {
		return nil
	}
	return t.Schema
}

// families compares configurations as inputs. They travel apart from any tool's schema, so nothing else would.
func (d *differ) families(before, after *ir.Toolset) {
	for _, old := range before.Types {
		for _, family := range after.Types {
			if old.Family == nil || family.Family == nil || old.Name != family.Name {
				continue
			}
			identify := func(v *ir.Variant) (string, *tree.Node) { return v.Tag, &tree.Node{Pos: v.Schema.Pos} }
			match(d, "member", old.Variants, family.Variants, identify, func(was, member *ir.Variant) {
				d.input("the configuration "+member.Tag, member.Schema.Pos, was.Schema, member.Schema)
			})
		}
	}
}

func (d *differ) tool(before, after *ir.Tool) {
	d.input("the input of "+after.Name, after.Source.Pos, before.Input.Schema, after.Input.Schema)
	d.output("the output of "+after.Name, after.Source.Pos, before.Output.Schema, after.Output.Schema)
	was, is := promises(before.Annotations), promises(after.Annotations)
	for i, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if was[i] != is[i] {
			d.add(was[i], after.Source.Get("annotations").Pos, "hint-changed", "the %s of %s changed", hint, after.Name)
		}
	}
	if before.Description != after.Description {
		d.add(false, after.Source.Get("description").Pos, "description-changed", "the description of %s changed", after.Name)
	}
}

// promises are the hints as things that a client may rely on.
func promises(a catalog.Annotations) []bool {
	return []bool{a.ReadOnlyHint, !a.DestructiveHint, a.IdempotentHint, !a.OpenWorldHint}
}

func (d *differ) resource(before, after *ir.Resource) {
	pos := after.Source.Pos
	d.input("the URI "+after.URI, pos, before.Params.Schema, after.Params.Schema)
	d.output("the contents of "+after.URI, pos, before.Output.Schema, after.Output.Schema)
	if before.MIMEType != after.MIMEType {
		d.add(true, pos, "resource-changed", "%s is now %s, not %s", after.URI, after.MIMEType, before.MIMEType)
	}
	if before.Subscribable != after.Subscribable {
		d.add(before.Subscribable, pos, "resource-changed", "whether %s can be subscribed to changed", after.URI)
	}
}

// input compares what callers send: all that was valid must stay so. A nil schema takes nothing.
func (d *differ) input(subject string, pos diag.Pos, before, after *schema.Schema) {
	switch {
	case before == nil && after == nil:
	case before == nil:
		d.add(len(after.Flat().Required()) > 0, pos, "input-changed", "%s gained parameters", subject)
	case after == nil:
		d.add(true, pos, "input-narrowed", "%s lost its parameters", subject)
	default:
		d.schemas(subject, "input", true, before, after)
	}
}

// output compares what callers get: nothing may come that they were not promised, and nothing promised may go.
func (d *differ) output(subject string, pos diag.Pos, before, after *schema.Schema) {
	if before != nil && after != nil {
		d.schemas(subject, "output", false, before, after)
	} else if before != nil {
		d.add(true, pos, "output-widened", "%s no longer has a schema", subject)
	} else if after != nil {
		d.add(false, pos, "output-narrowed", "%s now has a schema", subject)
	}
}

func (d *differ) schemas(subject, side string, input bool, before, after *schema.Schema) {
	for _, c := range compareSchemas(before, after, input) {
		d.add(c.breaking, c.pos, side+"-"+c.kind, "%s%s: %s", subject, c.at(), c.what)
	}
}

// uriShape is a URI less its query, whose parameters are compared as inputs.
func uriShape(uri string) string {
	shape, _, _ := strings.Cut(uri, "{?")
	return shape
}
