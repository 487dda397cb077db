package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// printJSON prints one line for a program, and indents for a person.
func (a *app) printJSON(value []byte) error {
	var indented bytes.Buffer
	if isTerminal(a.Stdout) && json.Indent(&indented, value, "", "  ") == nil {
		value = indented.Bytes()
	}
	_, err := fmt.Fprintf(a.Stdout, "%s\n", value)
	return err
}

func (a *app) printResult(result *engine.Result) error {
	if len(result.Structured) > 0 {
		for _, block := range result.Content {
			if file := fileOf(block); file.mimeType != "" {
				fmt.Fprintf(a.Stderr, "the result also has %d bytes of %s: save them with --out FILE\n", len(file.data), file.mimeType)
			}
		}
		return a.printJSON(result.Structured)
	}
	for i, block := range result.Content {
		if file := fileOf(block); file.binary && isTerminal(a.Stdout) {
			result.Content[i] = &mcp.TextContent{Text: fmt.Sprintf("%s, %d bytes: save it with --out FILE", file.mimeType, len(file.data))}
		}
	}
	return a.printJSON(append(result.AppendMembers([]byte("{"), nil), '}'))
}

// file is a block as it would be saved.
type file struct {
	data     []byte
	mimeType string
	binary   bool
	// isResult marks a structured result's own JSON.
	isResult bool
}

func fileOf(block mcp.Content) file {
	switch block := block.(type) {
	case *mcp.ImageContent:
		return file{data: block.Data, mimeType: block.MIMEType, binary: true}
	case *mcp.AudioContent:
		return file{data: block.Data, mimeType: block.MIMEType, binary: true}
	case *mcp.EmbeddedResource:
		if block.Resource.Blob != nil {
			return file{data: block.Resource.Blob, mimeType: block.Resource.MIMEType, binary: true}
		}
		return file{data: []byte(block.Resource.Text), mimeType: block.Resource.MIMEType}
	case *mcp.TextContent:
		return file{data: []byte(block.Text)}
	}
	return file{}
}

// takeFile returns what --out saves, and takes it out of the result: the block
// of the type that path's extension names, else the first picture, sound or
// resource, else the longest text. A structured result is saved as its JSON,
// unless a file comes with it and path is not of JSON, but never in a picture's place.
func takeFile(result *engine.Result, path string) (file, error) {
	wanted := typeNamedBy(path)
	hasFile := slices.ContainsFunc(result.Content, func(block mcp.Content) bool { return fileOf(block).mimeType != "" })
	if len(result.Content) == 0 || len(result.Structured) > 0 && (!hasFile || wanted == "application/json") {
		if strings.HasPrefix(wanted, "image/") {
			return file{}, fmt.Errorf("the call succeeded, but its result is JSON and no picture, so %s was not written", path)
		}
		return file{data: append(bytes.Clone(result.Structured), '\n'), isResult: true}, nil
	}
	best := slices.IndexFunc(result.Content, func(block mcp.Content) bool { return wanted != "" && fileOf(block).mimeType == wanted })
	if best < 0 {
		best = slices.IndexFunc(result.Content, func(block mcp.Content) bool { return fileOf(block).mimeType != "" })
	}
	if best < 0 {
		longest := slices.MaxFunc(result.Content, func(a, b mcp.Content) int { return len(fileOf(a).data) - len(fileOf(b).data) })
		best = slices.Index(result.Content, longest)
	}
	taken := fileOf(result.Content[best])
	result.Content = slices.Delete(result.Content, best, best+1)
	return taken, nil
}

func typeNamedBy(path string) string {
	named, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return named
}

// progressLine shows a call's progress on one line of a terminal.
type progressLine struct {
	out   io.Writer
	shown bool
}

const eraseLine = "\r\x1b[K"

func (p *progressLine) show(done, total float64, message string) {
	amount := fmt.Sprintf("%g", done)
	if total > 0 {
		amount = fmt.Sprintf("%3.0f%%", 100*min(done/total, 1))
	}
	// A message may quote a user's text, which must not steer the terminal.
	message = strings.Join(strings.FieldsFunc(message, unicode.IsControl), " ")
	fmt.Fprintf(p.out, "%s%s %.70s", eraseLine, amount, message)
	p.shown = true
}

func (p *progressLine) clear() {
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
}
