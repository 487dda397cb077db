package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

//go:embed page.js
var sharedScript string

const (
	sharedName = "page"
	scriptTag  = `<script type="module" src="main.js"></script>`
)

// assembler inlines a page's files. A chat client runs inline scripts only, so
// each module becomes a function, and its imports and exports become objects.
type assembler struct {
	files  fs.FS
	script strings.Builder
	// exports has the names that each linked module exports.
	exports map[string][]string
	errs    []error

	imports, exported *regexp.Regexp
}

func assemble(files fs.FS) (document, error) {
	a := &assembler{
		files: files, exports: map[string][]string{},
		imports:  regexp.MustCompile(`(?m)^import \{([^}]*)\} from "(?:\./)?([^"]+)";`),
		exported: regexp.MustCompile(`(?m)^export ((?:async )?function|class|const) ([\w$]+)`),
	}
	html := replace(regexp.MustCompile(`<link rel="stylesheet" href="([\w-]+\.css)">`), a.read("index.html"), func(match []string) string {
		return "<style>\n" + a.read(match[1]) + "</style>"
	})
	html = replace(regexp.MustCompile(`(href|src)="([\w-]+\.svg)"`), html, func(match []string) string {
		return match[1] + `="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString([]byte(a.read(match[2]))) + `"`
	})
	if !strings.Contains(html, scriptTag) {
		a.errs = append(a.errs, errors.New("index.html lacks "+scriptTag))
	}
	a.script.WriteString("const modules = {};\n")
	a.link("main.js")
	script := strings.ReplaceAll(a.script.String(), "</script", `<\/script`)
	return document{
		html:       strings.Replace(html, scriptTag, `<script type="module">`+script+"</script>", 1),
		scriptHash: sha256.Sum256([]byte(script)),
	}, errors.Join(a.errs...)
}

func (a *assembler) read(name string) string {
	text := sharedScript
	if name != sharedName {
		content, err := fs.ReadFile(a.files, name)
		text, a.errs = string(content), append(a.errs, err)
	}
	// A browser drops carriage returns before it hashes a script.
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// link appends a module to the script, after those that it imports, and returns the names that it exports.
func (a *assembler) link(name string) []string {
	if names, linked := a.exports[name]; linked {
		return names
	}
	a.exports[name] = nil // A cycle then finds no exports.
	source := replace(a.imports, a.read(name), func(match []string) string {
		offered := a.link(match[2])
		for wanted := range strings.FieldsSeq(strings.ReplaceAll(match[1], ",", " ")) {
			if !slices.Contains(offered, wanted) {
				a.errs = append(a.errs, fmt.Errorf("%s imports %s, which %s does not export, or not before it imports %[1]s", name, wanted, match[2]))
			}
		}
		return fmt.Sprintf("const {%s} = modules[%q];", match[1], match[2])
	})
	source = replace(a.exported, source, func(match []string) string {
		a.exports[name] = append(a.exports[name], match[2])
		return match[1] + " " + match[2]
	})
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "export ") {
			a.errs = append(a.errs, fmt.Errorf("%s: this form cannot be inlined: %s", name, strings.TrimSpace(line)))
		}
	}
	fmt.Fprintf(&a.script, "modules[%q] = await (async () => {\n%s\nreturn { %s };\n})();\n", name, source, strings.Join(a.exports[name], ", "))
	return a.exports[name]
}

func replace(pattern *regexp.Regexp, text string, with func(match []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(found string) string { return with(pattern.FindStringSubmatch(found)) })
}
