// Package diff tells the changes between two specs that break callers from those that do not. Start at [Compare].
package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

type differ struct {
	// was and now have the places of the old spec and the new.
	was, now specformat.Places
	changes  Changes
	index    map[changeKey]*Change
}

// changeKey is the same for one edit of a schema, whichever tool meets it.
type changeKey struct {
	pos            diag.Pos
	property, what string
}

// Compare lists the changes from before to after, each once.
func Compare(before, after *ir.Model) Changes {
	d := &differ{was: before.Places, now: after.Places, index: map[changeKey]*Change{}}
	if before.Catalog.Name != after.Catalog.Name {
		d.add(true, d.now.Of(after.Source), "server-renamed", "the server was renamed, and its environment variables with it")
	}
	d.flags(allFlags(before), allFlags(after))
	match(d, "toolset", before.Toolsets, after.Toolsets, func(t *ir.Toolset) identity { return identity{name: t.Folder, source: t.Source} }, d.toolset)
	slices.SortStableFunc(d.changes, func(a, b *Change) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Uses[0].Line, b.Uses[0].Line))
	})
	return d.changes
}

// record notes one use of a change. Where it breaks some uses and not others, only the first kind are listed.
func (d *differ) record(key changeKey, breaking bool, pos diag.Pos, rule string, use Use) {
	c := d.index[key]
	switch {
	case c == nil:
		c = &Change{Pos: pos, Rule: rule, Breaking: breaking}
		d.index[key], d.changes = c, append(d.changes, c)
	case breaking && !c.Breaking:
		*c = Change{Pos: pos, Rule: rule, Breaking: true}
	case !breaking && c.Breaking:
		return
	}
	c.Uses = append(c.Uses, use)
}

func (d *differ) add(breaking bool, pos diag.Pos, rule, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	d.record(changeKey{pos: pos, what: line}, breaking, pos, rule, Use{Line: line})
}

// shared notes a change to a schema, which others may use as well as subject.
func (d *differ) shared(subject, rule string, c change) {
	d.record(changeKey{cmp.Or(c.origin, c.pos), c.property, c.what}, c.breaking, c.pos, rule, Use{subject, fmt.Sprintf("%s%s: %s", subject, c.at(), c.what)})
}

// identity is what pairs a thing with its other version. Source is its address in the spec.
type identity struct {
	name    string
	aliases []string
	source  any
}

// match pairs things by name, or by a new one's alias, and reports those that are gone or new.
func match[T any](d *differ, kind string, before, after []T, identify func(T) identity, compare func(before, after T)) {
	paired := make([]bool, len(after))
	for _, item := range before {
		old := identify(item)
		i := slices.IndexFunc(after, func(other T) bool {
			id := identify(other)
			return id.name == old.name || slices.Contains(id.aliases, old.name)
		})
		if i < 0 {
			d.add(true, d.was.Of(old.source), kind+"-removed", "the %s %s was removed", kind, old.name)
			continue
		}
		paired[i] = true
		compare(item, after[i])
	}
	for i, item := range after {
		if id := identify(item); !paired[i] {
			d.add(false, d.now.Of(id.source), kind+"-added", "the %s %s was added", kind, id.name)
		}
	}
}

// addresses lets the items of a list be found in [specformat.Places].
func addresses[T any](list []T) (items []*T) {
	for i := range list {
		items = append(items, &list[i])
	}
	return items
}

func allFlags(m *ir.Model) []*specformat.Flag {
	flags := addresses(m.Source.Flags)
	for _, toolset := range m.Toolsets {
		flags = append(flags, addresses(toolset.Source.Flags)...)
	}
	return flags
}

func (d *differ) flags(before, after []*specformat.Flag) {
	match(d, "flag", before, after, func(f *specformat.Flag) identity { return identity{name: f.Name, source: f} }, func(old, flag *specformat.Flag) {
		if was, is := cmp.Or(old.Type, specformat.FlagTypeString), cmp.Or(flag.Type, specformat.FlagTypeString); was != is {
			d.add(true, d.now.Of(flag), "flag-changed", "the type of --%s went from %s to %s", flag.Name, was, is)
		}
		if flag.Default != old.Default {
			d.add(true, d.now.Of(flag), "flag-changed", "the default of --%s went from %q to %q", flag.Name, old.Default, flag.Default)
		}
	})
	for _, flag := range after {
		if flag.Required && !slices.ContainsFunc(before, func(old *specformat.Flag) bool { return old.Name == flag.Name && old.Required }) {
			d.add(true, d.now.Of(&flag.Required), "flag-changed", "the flag %s is now required", flag.Name)
		}
	}
}

func (d *differ) toolset(before, after *ir.Toolset) {
	match(d, "tool", before.Tools, after.Tools, func(t *ir.Tool) identity { return identity{t.Name, t.Aliases, t.Source} }, d.tool)
	match(d, "resource", before.Resources, after.Resources, func(r *ir.Resource) identity { return identity{name: uriShape(r.URI), source: r.Source} }, d.resource)
	match(d, "prompt", before.Prompts, after.Prompts, func(p *ir.Prompt) identity { return identity{name: p.Name, source: p.Source} }, d.prompt)
	match(d, "form", before.Forms, after.Forms, func(f *ir.Elicitation) identity { return identity{name: f.Source.Name, source: f.Source} }, d.form)
	match(d, "error", addresses(before.Source.Errors), addresses(after.Source.Errors),
		func(e *specformat.ErrorCode) identity { return identity{name: e.Code, source: e} }, func(_, _ *specformat.ErrorCode) {})
	for _, old := range before.Source.Limits {
		for _, limit := range addresses(after.Source.Limits) {
			if old.Name == limit.Name && old.Value != limit.Value {
				d.add(limit.Value < old.Value, d.now.Of(limit), "limit-changed", "the limit %s went from %d to %d", limit.Name, old.Value, limit.Value)
			}
		}
	}
	d.output("a failure of "+after.Folder, d.now.Of(after.Source), valueOf(before.Failure), valueOf(after.Failure), false)
	d.families(before, after)
}

func valueOf(t *ir.Type) ir.Value {
	if t == nil {
		return ir.Value{}
	}
	return ir.Value{Schema: t.Schema, Type: t}
}

// families compares configurations as inputs. They travel apart from any tool's schema, so nothing else would.
func (d *differ) families(before, after *ir.Toolset) {
	for _, old := range before.Types {
		for _, family := range after.Types {
			if old.Family == nil || family.Family == nil || old.Name != family.Name {
				continue
			}
			match(d, "member", old.Variants, family.Variants, func(v *ir.Variant) identity { return identity{name: v.Tag, source: v.Member} }, func(was, member *ir.Variant) {
				d.input("the configuration "+member.Tag, member.Schema.Pos, ir.Value{Schema: was.Schema, Type: was.Type}, ir.Value{Schema: member.Schema, Type: member.Type}, false)
			})
		}
	}
}

func (d *differ) tool(before, after *ir.Tool) {
	source, name, renamed := after.Source, after.Name, before.Name != after.Name
	if renamed {
		d.add(false, d.now.Of(&source.Name), "tool-renamed", "the tool %s is now %s, and can still be called by its old name", before.Name, name)
	}
	for _, alias := range before.Aliases {
		if alias != name && !slices.Contains(after.Aliases, alias) {
			d.add(true, d.now.Of(&source.Aliases), "alias-removed", "the tool %s can no longer be called as %s", name, alias)
		}
	}
	d.goName("the tool "+name, &source.GoName, before.GoName, after.GoName, renamed)
	follows := before.GoName != after.GoName && renamed
	d.input("the input of "+name, d.now.Of(source), before.Input, after.Input, follows)
	d.output("the output of "+name, d.now.Of(source), before.Output, after.Output, follows)
	was, is := promises(before.Annotations), promises(after.Annotations)
	for i, hint := range ir.Hints {
		if was[i] != is[i] {
			d.add(was[i], d.now.Of(&source.Annotations), "hint-changed", "the %s of %s is now %t", hint, name, ir.HintValues(after.Annotations)[i])
		}
	}
	if source.Attachments != before.Source.Attachments {
		// Either way, the Go client's method returns something else.
		d.add(true, d.now.Of(&source.Attachments), "attachments-changed", "the tool %s %s returns attachments", name, nowOrNoLonger(source.Attachments))
	}
	if after.Deprecated && !before.Deprecated {
		d.add(false, d.now.Of(&source.Deprecated), "tool-deprecated", "the tool %s is now deprecated", name)
	}
	if after.TimeoutMillis != before.TimeoutMillis {
		shorter := after.TimeoutMillis != 0 && (before.TimeoutMillis == 0 || after.TimeoutMillis < before.TimeoutMillis)
		d.add(shorter, d.now.Of(&source.Timeout), "timeout-changed", "the timeout of %s went from %s to %s", name, cmp.Or(before.Source.Timeout, "none"), cmp.Or(source.Timeout, "none"))
	}
	// What follows from a changed hint has been reported with it.
	if slices.Equal(was, is) && after.RefuseBlanks && !before.RefuseBlanks {
		d.add(true, d.now.Of(&source.Blanks), "repair-changed", "the tool %s now refuses a null or \"\" for an optional field", name)
	}
	if slices.Equal(was, is) && after.RefuseNearMisses && !before.RefuseNearMisses {
		d.add(true, d.now.Of(&source.NearMisses), "repair-changed", "the tool %s now refuses an unknown key that is close to a known one", name)
	}
	d.scopes("the tool "+name, &source.Scopes, before.Scopes)
	d.description(name, &source.Description, before.Source.Description)
}

// promises are the hints as things that a client may rely on.
func promises(a catalog.Annotations) []bool {
	return []bool{a.ReadOnlyHint, !a.DestructiveHint, a.IdempotentHint, !a.OpenWorldHint}
}

func (d *differ) goName(subject string, source *string, before, after string, meant bool) {
	if before != after {
		d.add(!meant, d.now.Of(source), "go-name-changed", "the Go name of %s went from %s to %s", subject, before, after)
	}
}

func (d *differ) description(subject string, after *string, before string) {
	if strings.TrimSpace(before) != strings.TrimSpace(*after) {
		d.add(false, d.now.Of(after), "description-changed", "the description of %s changed", subject)
	}
}

// scopes counts a return to the default as breaking too, since tokens were made for the listed ones.
func (d *differ) scopes(subject string, after *[]string, before []string) {
	more := slices.ContainsFunc(*after, func(scope string) bool { return !slices.Contains(before, scope) })
	if more || len(before) != len(*after) {
		d.add(more || len(*after) == 0, d.now.Of(after), "scopes-changed", "%s now needs %s", subject, cmp.Or(strings.Join(*after, " and "), "its toolset's default scope"))
	}
}

func (d *differ) resource(before, after *ir.Resource) {
	pos := d.now.Of(after.Source)
	d.goName("the resource "+after.URI, &after.Source.GoName, before.GoName, after.GoName, false)
	d.input("the URI "+after.URI, pos, before.Params, after.Params, false)
	d.output("the contents of "+after.URI, pos, before.Output, after.Output, false)
	if before.MIMEType != after.MIMEType {
		d.add(true, pos, "resource-changed", "%s is now %s, not %s", after.URI, after.MIMEType, before.MIMEType)
	}
	if before.Subscribable != after.Subscribable {
		d.add(before.Subscribable, pos, "resource-changed", "%s can %s be subscribed to", after.URI, nowOrNoLonger(after.Subscribable))
	}
	if before.Source.List != after.Source.List {
		d.add(before.Source.List, pos, "resource-changed", "the resources of %s are %s listed", after.URI, nowOrNoLonger(after.Source.List))
	}
	d.scopes("the resource "+after.URI, &after.Source.Scopes, before.Scopes)
}

func nowOrNoLonger(holds bool) string {
	if holds {
		return "now"
	}
	return "no longer"
}

func (d *differ) prompt(before, after *ir.Prompt) {
	subject, source := "the prompt "+after.Name, after.Source
	d.goName(subject, &source.GoName, before.GoName, after.GoName, false)
	d.input(subject, d.now.Of(source), before.Params, after.Params, false)
	if before.Template != after.Template {
		d.add(false, d.now.Of(&source.Template), "template-changed", "the text of %s changed", subject)
	}
	d.scopes(subject, &source.Scopes, before.Scopes)
	d.description(subject, &source.Description, before.Source.Description)
}

func (d *differ) form(before, after *ir.Elicitation) {
	subject := "the form " + after.Source.Name
	d.goName(subject, &after.Source.GoName, before.GoName, after.GoName, false)
	d.input(subject, d.now.Of(after.Source), before.Values, after.Values, false)
}

// input compares what callers send: all that was valid must stay so. A nil schema takes nothing.
func (d *differ) input(subject string, pos diag.Pos, before, after ir.Value, renamed bool) {
	switch {
	case before.Schema == nil && after.Schema == nil:
	case before.Schema == nil:
		d.add(len(after.Schema.Flat().Required()) > 0, pos, "input-changed", "%s gained parameters", subject)
	case after.Schema == nil:
		d.add(true, pos, "input-narrowed", "%s lost its parameters", subject)
	default:
		d.values(typeWalk{subject: subject, input: true, renamed: renamed}, "input", before, after)
	}
}

// output compares what callers get: nothing may come that they were not promised, and nothing promised may go.
func (d *differ) output(subject string, pos diag.Pos, before, after ir.Value, renamed bool) {
	if before.Schema != nil && after.Schema != nil {
		d.values(typeWalk{subject: subject, renamed: renamed}, "output", before, after)
	} else if before.Schema != nil {
		d.add(true, pos, "output-widened", "%s no longer has a schema", subject)
	} else if after.Schema != nil {
		d.add(false, pos, "output-narrowed", "%s now has a schema", subject)
	}
}

func (d *differ) values(w typeWalk, side string, before, after ir.Value) {
	for _, c := range compareSchemas(before.Schema, after.Schema, w.input) {
		d.shared(w.subject, side+"-"+c.kind, c)
	}
	w.differ, w.seen = d, map[[2]*ir.Type]bool{}
	w.walk(before.Type, after.Type, "")
}

// uriShape is a URI less its query, whose parameters are compared as inputs.
func uriShape(uri string) string {
	shape, _, _ := strings.Cut(uri, "{?")
	return shape
}
