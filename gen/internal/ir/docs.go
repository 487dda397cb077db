package ir

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/load"
	"github.com/tenon/tenon/gen/internal/manual"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

var directive = regexp.MustCompile(`^\{\{(\w+)(?: +(\S+))?(?: +by +(\S+))? *\}\}\s*$`)

var directives = []string{"fields", "variants", "examples", "limits"}

func (b *builder) documentation(t *Toolset, source *load.Toolset) catalog.Documentation {
	docs := catalog.Documentation{Title: cmp.Or(t.Catalog.Title, t.Folder), Version: t.Catalog.Version, Sections: []catalog.Section{}}
	for _, doc := range source.Docs {
		lines := strings.Split(doc.Text, "\n")
		heading, ok := strings.CutPrefix(lines[0], "# ")
		id := stem(doc.File)
		if !ok {
			b.findings.Add(diag.Start(doc.File), "invalid-doc", "a section's first line is its heading, as in \"# Overview\"")
		}
		if slices.ContainsFunc(docs.Sections, func(s catalog.Section) bool { return s.ID == id }) {
			b.findings.Add(diag.Start(doc.File), "invalid-doc", "another file is the section %q already; rename one", id)
		}
		fenced := false
		for i, line := range lines {
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
			} else if match := directive.FindStringSubmatch(line); match != nil && !fenced {
				lines[i] = strings.TrimSpace(b.expand(t, diag.Pos{File: doc.File, Line: i + 1, Column: 1}, match[1], match[2], match[3]))
			}
		}
		docs.Sections = append(docs.Sections, catalog.Section{ID: id, Heading: strings.TrimSpace(heading), Body: strings.TrimSpace(strings.Join(lines[1:], "\n"))})
	}
	return docs
}

// expand returns the text that a directive stands for.
func (b *builder) expand(t *Toolset, pos diag.Pos, name, target, attribute string) string {
	if !slices.Contains(directives, name) {
		b.findings.Add(pos, "invalid-doc", "there is no directive {{%s}}%s", name, diag.Hint(name, directives))
		return ""
	}
	if name == "limits" {
		return manual.Limits(t.Catalog.Limits)
	}
	file := path.Join(path.Dir(pos.File), target)
	if family := b.families[file]; family != nil && name == "variants" {
		return manual.Variants(family.Registry, attribute)
	}
	node, exists := b.spec.Files[file]
	s := b.schemas[node]
	switch {
	case exists && node == nil:
	case s == nil:
		b.findings.Add(pos, "invalid-doc", "%s is not a schema file", file)
	case name == "fields":
		return manual.Fields(FieldTable(s, ""))
	case name == "examples":
		return manual.Examples(s.Value("examples").Elements())
	case b.typeOf(s).Registry == nil:
		b.findings.Add(pos, "invalid-doc", "%s is neither a tagged union nor a family", file)
	default:
		return manual.Variants(b.typeOf(s).Registry, attribute)
	}
	return ""
}
