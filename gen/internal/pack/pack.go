// Package pack describes a server, from its spec, to the hosts and registries that install it. Start at [New].
package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// Package is a server's description, with every default filled in.
type Package struct {
	specformat.Package
	model *ir.Model
	// main is the import path of the server's program.
	main     string
	settings []setting
}

// setting is something that a host asks its user for, and passes on in the environment.
type setting struct {
	key, variable, description string
	// kind is string, integer, boolean, duration or directory.
	kind, fallback   string
	required, secret bool
}

// maxDescription is the registry's limit, in characters.
const maxDescription = 100

var (
	notInVariable = regexp.MustCompile(`[^A-Z0-9]`)
	notInName     = regexp.MustCompile(`[^a-zA-Z0-9.-]`)
)

// New describes the server of the project whose import path is given. The error is a [diag.List].
func New(model *ir.Model, importPath string) (*Package, error) {
	server := &model.Catalog
	if version, _, _ := strings.Cut("v"+server.Version, "+"); semver.Canonical(version) != version {
		var findings diag.List
		findings.Add(model.Places.Of(&model.Source.Version), "invalid-version", "the version is %q, and a package's has three numbers, such as 1.0.0", server.Version)
		return nil, findings
	}
	p := &Package{Package: *cmp.Or(model.Source.Package, &specformat.Package{}), model: model, main: path.Join(importPath, model.Main)}
	root, _, _ := module.SplitPathVersion(importPath)
	steps := strings.Split(root, "/")
	labels, owner := strings.Split(steps[0], "."), steps[0]
	if slices.Reverse(labels); len(steps) >= 3 && (steps[0] == "github.com" || steps[0] == "gitlab.com") {
		labels, owner = []string{"io", labels[1], steps[1]}, steps[1]
		p.Repository = cmp.Or(p.Repository, "https://"+path.Join(steps[:3]...))
	}
	p.Repository = strings.TrimSuffix(strings.TrimSuffix(p.Repository, "/"), ".git")
	p.Author = cmp.Or(p.Author, owner)
	p.RegistryName = cmp.Or(p.RegistryName, registryWord(notInName.ReplaceAllString(strings.Join(labels, "."), "-"))+"/"+registryWord(server.Name))
	p.Description = cmp.Or(p.Description, summary(server))
	p.addSettings()
	return p, nil
}

// registryWord makes either half of a name one that the registry takes: it starts with one letter or digit, and ends with another.
func registryWord(word string) string {
	if word = strings.Trim(word, "._-"); len(word) < 2 {
		return strings.TrimPrefix(word+"-mcp", "-")
	}
	return word
}

// summary is what the server's one toolset says of itself, or else their names.
func summary(server *catalog.Server) string {
	var names []string
	for _, toolset := range server.Toolsets {
		names = append(names, toolset.Name)
	}
	text := "An MCP server with the toolsets " + strings.Join(names, ", ") + "."
	if len(names) == 1 {
		text = cmp.Or(firstSentence(server.Toolsets[0].Description), text)
	}
	if runes := []rune(text); len(runes) > maxDescription {
		return string(runes[:maxDescription-1]) + "…"
	}
	return text
}

func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	sentence, _, more := strings.Cut(strings.Join(strings.Fields(paragraph), " "), ". ")
	if more {
		return sentence + "."
	}
	return sentence
}

// variable is the environment variable of one of the server's flags.
func (p *Package) variable(flag string) string {
	return notInVariable.ReplaceAllString(strings.ToUpper(p.model.Catalog.Name+"_"+flag), "_")
}

func (p *Package) addSettings() {
	add := func(flags ...catalog.Flag) {
		for _, f := range flags {
			p.settings = append(p.settings, setting{f.Name, p.variable(f.Name), f.Description, f.Type, f.Default, f.Required, f.Secret})
		}
	}
	var names []string
	add(p.model.Catalog.Flags...)
	for _, toolset := range p.model.Toolsets {
		add(toolset.Catalog.Flags...)
		for _, v := range toolset.Environment {
			p.settings = append(p.settings, setting{key: v.Name, variable: v.Name, description: v.Description, kind: "string", required: v.Required, secret: v.Secret})
		}
		names = append(names, toolset.Folder)
	}
	if len(names) > 1 {
		add(catalog.Flag{Name: "toolsets", Type: "string", Description: "The toolsets to offer, with commas, of " + strings.Join(names, ", ") + ". All by default."})
	}
	add(catalog.Flag{Name: "allow-dir", Type: "directory", Description: "A folder whose files the tools may read and write."})
}

func indented(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // the values are plain data
	return out.Bytes()
}
