// Package install adds a server to an MCP client's configuration, and changes
// nothing else in the file. Start at [Clients].
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/runtime/files"
)

// Entry is how a client starts a server.
type Entry struct {
	Name    string
	Command string
	Args    []string
}

// Install merges entry into the client's file at path, and reports whether the
// file needed it. An entry of that name keeps all but its command and arguments.
func (c Client) Install(path string, entry Entry, dryRun bool) (changed bool, err error) {
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	after, err := c.Merge(before, entry)
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w", path, err)
	}
	if changed = !bytes.Equal(before, after); !changed || dryRun {
		return changed, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	// A new file is private, since arguments may hold a password.
	return true, files.Replace(path, 0o600, func(w io.Writer) error {
		_, err := w.Write(after)
		return err
	})
}

// Merge returns a configuration with entry in it.
func (c Client) Merge(config []byte, entry Entry) ([]byte, error) {
	if !utf8.Valid(config) || bytes.IndexByte(config, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	const mark = "\uFEFF"
	text, marked := strings.CutPrefix(string(config), mark)
	merge := c.mergeJSON
	if strings.HasSuffix(c.ProjectFile, ".toml") {
		merge = c.mergeTOML
	}
	text, err := merge(text, entry)
	if marked {
		text = mark + text
	}
	return []byte(text), err
}

func remoteError(name string) error {
	return fmt.Errorf("its entry %q is a remote server; remove that, or choose another name with --name", name)
}

func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// quote returns a string that JSON and TOML read alike.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(quoted.String()), "\x7f", `\u007f`)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
