package ir

import (
	"cmp"
	"strconv"
	"time"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/load"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

func (b *builder) toolset(files *load.Toolset) *Toolset {
	source := files.Manifest
	if b.places.Has(&source.Name) && source.Name != files.Name {
		b.findings.Add(b.places.Of(&source.Name), "invalid-value", "the name %q is not the folder's, %q; change one, or leave this out", source.Name, files.Name)
	}
	t := &Toolset{
		Package: b.packages[files.Name], Source: source, GoName: goname.Exported(files.Name),
		Catalog: &catalog.Toolset{
			Name: files.Name, Title: source.Title, Description: text(source.Description), Version: cmp.Or(source.Version, b.model.Catalog.Version),
			Instructions: text(source.Instructions), Flags: b.flags(source.Flags), Tools: []catalog.Tool{},
		},
	}
	if t.GoName == "Server" || t.GoName == "Version" {
		t.GoName += "Toolset"
	}
	for _, limit := range source.Limits {
		t.Catalog.Limits = append(t.Catalog.Limits, catalog.Limit{Name: limit.Name, Description: text(limit.Description), Value: limit.Value})
	}
	b.standalone(files.Schemas)
	for _, family := range files.Families {
		b.family(family)
	}
	failure := b.value(source.Failure)
	if t.Failure = failure.Type; t.Failure != nil {
		b.requireObject(failure, "a failure")
	}
	t.Catalog.Documentation = b.documentation(t, files)
	for _, file := range files.Tools {
		if tool := b.tool(t, file, failure); tool != nil {
			t.Tools, t.Catalog.Tools = append(t.Tools, tool), append(t.Catalog.Tools, tool.Tool)
		}
	}
	for _, file := range files.Resources {
		resource := b.resource(t, file)
		t.Resources, t.Catalog.Resources = append(t.Resources, resource), append(t.Catalog.Resources, resource.Resource)
	}
	for _, file := range files.Prompts {
		prompt := b.prompt(t, file)
		t.Prompts, t.Catalog.Prompts = append(t.Prompts, prompt), append(t.Catalog.Prompts, prompt.Prompt)
	}
	for _, file := range files.Forms {
		if file.Schema != nil {
			t.Forms = append(t.Forms, b.elicitation(file))
		}
	}
	return t
}

func (b *builder) flags(sources []specformat.Flag) (flags []catalog.Flag) {
	for i := range sources {
		source := &sources[i]
		if pos := b.places.Of(&source.Default); b.places.Has(&source.Default) {
			switch {
			case !fitsFlag(source.Type, source.Default):
				b.findings.Add(pos, "invalid-value", "the default %q is not of the flag's type, %s", source.Default, source.Type)
			case source.Required && source.Default != "":
				b.findings.Add(pos, "invalid-value", "a required flag has no use for a default; remove one of the two")
			case source.Secret && source.Default != "":
				b.findings.Add(pos, "invalid-value", "a default is printed in the help and the reference, so a secret flag cannot have one")
			}
		}
		flags = append(flags, catalog.Flag{
			Name: source.Name, Description: text(source.Description), Type: string(source.Type), Default: source.Default,
			Placeholder: source.Placeholder, Required: source.Required, Secret: source.Secret,
		})
	}
	return flags
}

func fitsFlag(kind specformat.FlagType, value string) bool {
	var err error
	switch kind {
	case specformat.FlagTypeInteger:
		_, err = strconv.ParseInt(value, 10, 64)
	case specformat.FlagTypeDuration:
		_, err = time.ParseDuration(value)
	case specformat.FlagTypeBoolean:
		return value == "true" || value == "false"
	}
	return err == nil
}
