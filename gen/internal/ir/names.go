package ir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
)

// The rules of the findings about two things that have one name, by what renames them.
const (
	TypeCollision   = "type-collision"
	FieldCollision  = "field-collision"
	MethodCollision = "name-collision"
	DuplicateName   = "duplicate-name"
)

var collisionFixes = map[string]string{
	TypeCollision:   "give one an x-go-name",
	FieldCollision:  "give one an x-go-field",
	MethodCollision: "give one a goName",
	DuplicateName:   "rename one",
}

// packageNames are declared in every toolset's package.
var packageNames = []string{"Handler", "Bind", "Client", "NewClient", "Flags", "ReadFlags", "API", "NewAPI"}

// RuntimeFlags are the command line's own.
var RuntimeFlags = strings.Fields(`allow-dir allow-host allow-origin data dry-run help http json log-format log-level max-heavy max-result name no-token
	oauth-audience oauth-issuer out profile project public-url rate-limit replace signing-key strict timeout token toolsets unset version`)

// namespace reports names that are claimed twice. A collision is never
// settled by a counter, since an edit elsewhere could then rename a type.
type namespace struct {
	findings *diag.List
	rule     string
	taken    map[string]claim
}

type claim struct {
	what string
	pos  diag.Pos
}

func (b *builder) namespace(rule string, reserved ...string) namespace {
	n := namespace{b.findings, rule, map[string]claim{}}
	for _, name := range reserved {
		n.taken[name] = claim{}
	}
	return n
}

// claim takes names for one thing, and reports the first that is taken already.
func (n namespace) claim(what string, pos diag.Pos, names ...string) {
	for _, name := range names {
		other, taken := n.taken[name]
		if !taken {
			n.taken[name] = claim{what, pos}
			continue
		}
		finding := diag.Finding{Pos: pos, Severity: diag.Error, Rule: n.rule, Subject: name}
		switch {
		case other.what == "":
			finding.Message = fmt.Sprintf("%s needs the name %s, which is reserved; %s", what, name, collisionFixes[n.rule])
		case n.rule == DuplicateName:
			finding.Message, finding.Other = fmt.Sprintf("%s %q is also declared at %s; rename one", what, name, other.pos), &other.pos
		default:
			finding.Other = &other.pos
			finding.Message = fmt.Sprintf("%s and %s (%s) both need the Go name %s; %s", what, other.what, other.pos, name, collisionFixes[n.rule])
		}
		*n.findings = append(*n.findings, finding)
		return
	}
}

func (b *builder) checkNames() {
	b.checkTypes(b.model.Shared, b.namespace(TypeCollision, "Flags", "ReadFlags"))
	flags := b.namespace(DuplicateName, RuntimeFlags...)
	claimFlags := func(sources []specformat.Flag) {
		for i := range sources {
			b.claimGiven(flags, "the flag", &sources[i].Name)
		}
	}
	claimFlags(b.model.Source.Flags)
	tools, resources, uris, prompts, toolsets := b.namespace(DuplicateName), b.namespace(DuplicateName), b.namespace(DuplicateName), b.namespace(DuplicateName), b.namespace(DuplicateName)
	for i, t := range b.model.Toolsets {
		files := b.spec.Toolsets[i]
		toolsets.claim("the package", b.places.Of(t.Source), t.Name)
		claimFlags(t.Source.Flags)
		for _, tool := range files.Tools {
			b.claimGiven(tools, "the tool", &tool.Name)
			for i := range tool.Aliases {
				b.claimGiven(tools, "the tool", &tool.Aliases[i])
			}
		}
		for _, resource := range files.Resources {
			b.claimGiven(resources, "the resource", &resource.Name)
			b.claimGiven(uris, "the URI", &resource.URI)
		}
		for _, prompt := range files.Prompts {
			b.claimGiven(prompts, "the prompt", &prompt.Name)
		}
		b.checkToolset(t)
	}
}

func (b *builder) claimGiven(n namespace, what string, name *string) {
	if b.places.Has(name) {
		n.claim(what, b.places.Of(name), *name)
	}
}

func (b *builder) checkToolset(t *Toolset) {
	before := len(*b.findings)
	methods, declarations := b.namespace(MethodCollision, "Failure"), b.namespace(TypeCollision, packageNames...)
	for _, tool := range t.Tools {
		methods.claim(fmt.Sprintf("the tool %q", tool.Name), b.places.Of(tool.Source), tool.GoName)
	}
	for _, r := range t.Resources {
		names := []string{"Read" + r.GoName, "Watch" + r.GoName}
		for _, field := range r.Complete {
			names = append(names, "Complete"+r.GoName+field.GoName)
		}
		if r.Source.List {
			names = append(names, "List"+r.GoName+"Resources")
		}
		what := fmt.Sprintf("the resource %q", r.Name)
		methods.claim(what, b.places.Of(r.Source), names...)
		declarations.taken[r.GoName+"URI"] = claim{what, b.places.Of(r.Source)}
	}
	for _, p := range t.Prompts {
		names := []string{"Get" + p.GoName + "Prompt"}
		for _, field := range p.Complete {
			names = append(names, "Complete"+p.GoName+field.GoName)
		}
		methods.claim(fmt.Sprintf("the prompt %q", p.Name), b.places.Of(p.Source), names...)
	}
	for i, limit := range t.Source.Limits {
		declarations.claim("this limit", b.places.Of(&t.Source.Limits[i]), "Limit"+goname.Suffix(limit.Name))
	}
	for i, code := range t.Source.Errors {
		declarations.claim("this error", b.places.Of(&t.Source.Errors[i]), "Err"+goname.Suffix(code.Code))
	}
	for _, form := range t.Forms {
		declarations.claim(fmt.Sprintf("the form %q", form.Source.Name), b.places.Of(form.Source), "Ask"+form.GoName)
	}
	// Types named after colliding tools collide too, and renaming the one renames the other.
	if len(*b.findings) == before {
		b.checkTypes(t.Package, declarations)
	}
}

func (b *builder) checkTypes(pkg *Package, declarations namespace) {
	tagMethods := map[*Type][]string{}
	for _, t := range pkg.Types {
		declarations.claim("this schema", t.Schema.Pos, t.Declares()...)
		for _, v := range t.Variants {
			if v.Form == Itself && t.TagMethod() != "" {
				tagMethods[v.Type] = append(tagMethods[v.Type], t.TagMethod())
			}
		}
		labels := b.namespace(TypeCollision)
		for _, v := range t.Variants {
			labels.claim("this variant", v.Schema.Pos, "Visit"+v.Label)
		}
	}
	for _, t := range pkg.Types {
		methods := append(tagMethods[t], "MarshalJSON", "UnmarshalJSON", t.Extra)
		fields := b.namespace(FieldCollision, methods...)
		for _, f := range t.Fields {
			if f.Const == nil {
				fields.claim(fmt.Sprintf("the property %q", f.Name), f.Pos, f.GoName, f.GoName+"OrDefault")
			}
		}
	}
}

// TagMethod is the name of the method that says which variant of a union a value is, or "" if there is no tag.
func (t *Type) TagMethod() string {
	switch {
	case t.Family != nil:
		return t.Family.Name
	case t.Tag != "":
		return t.Name + goname.Suffix(t.Tag)
	}
	return ""
}

// RegistryName is the name of the variable that describes a union's variants.
func (t *Type) RegistryName() string {
	if t.Family != nil {
		return t.Family.Name + "Variants"
	}
	return t.Name + "Variants"
}

// Examples are those of the type's own file.
func (t *Type) Examples() []*tree.Node {
	if !t.Schema.Standalone {
		return nil
	}
	return t.Schema.Value("examples").Elements()
}

// Declares lists the exported names that a named type puts in its package.
func (t *Type) Declares() []string {
	names := []string{t.Name, "Decode" + t.Name, "Encode" + t.Name}
	if len(t.Examples()) > 0 {
		names = append(names, t.Name+"Examples")
	}
	switch t.Kind {
	case Enum:
		names = append(names, t.Name+"Values")
	case Union:
		names = append(names, t.Name+"Visitor", "Visit"+t.Name, t.RegistryName(), "Parse"+t.Name)
	}
	for _, constant := range t.Constants {
		names = append(names, constant.GoName)
	}
	for _, v := range slices.DeleteFunc(slices.Clone(t.Variants), func(v *Variant) bool { return v.Form == Itself }) {
		names = append(names, v.GoName)
	}
	return names
}
