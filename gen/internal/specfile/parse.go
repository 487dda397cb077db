// Package specfile reads and writes the text of YAML and JSON files, however they were saved. Start at [Parse].
package specfile

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/files"
)

// Parse reads one document: JSON if the file is named so or is JSON anyway, otherwise YAML.
// The error is a [diag.List].
func Parse(file string, data []byte) (*tree.Node, error) {
	text, err := Text(file, data)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(path.Ext(file), ".json") {
		return tree.ParseJSON(file, text)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if node, err := tree.ParseJSON(file, text); err == nil {
			return node, nil
		}
	}
	return parseYAML(file, text)
}

// Text returns a file's content as UTF-8 with \n line ends, whatever its byte order mark says.
func Text(file string, data []byte) ([]byte, error) {
	decoded, guessed, err := files.Text(data, "")
	if err != nil {
		return nil, tree.SyntaxError(diag.Start(file), "%v", err)
	}
	// A spec is not read by a guess: its first stray byte is reported.
	text := data
	if guessed == "" {
		text = []byte(decoded)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == 0 || (r == utf8.RuneError && size == 1) {
			return nil, tree.SyntaxError(tree.PosAt(file, text, i), "this is not UTF-8 text; save the file as UTF-8")
		}
		i += size
	}
	return text, nil
}
