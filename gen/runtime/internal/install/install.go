// Package install adds a server to an MCP client's configuration, and changes
// nothing else in the file. Start at [Clients].
package install

import (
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
	// Secrets are variables to set. Referenced ones take their values from the client's own
	// environment, and Unset ones are removed. The entry's other variables stay.
	Secrets           map[string]string
	Referenced, Unset []string
}

// Config is the text of a client's file.
type Config struct {
	client Client
	path   string
	// mark is the byte-order mark that the file has, if any, and keeps.
	mark, text string
}

// Open reads a client's file, which need not exist.
func (c Client) Open(path string) (Config, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, err
	}
	return c.config(path, data), nil
}

func (c Client) config(path string, data []byte) Config {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	return Config{c, path, string(data[:len(data)-len(text)]), text}
}

// Args returns the arguments of the entry of that name. A file that does not parse has none, and is refused by [Config.Merge].
func (c Config) Args(name string) []string {
	if c.client.usesTOML() {
		return c.client.tomlArgs(c.text, name)
	}
	return c.client.jsonArgs(c.text, name)
}

// Merge returns the file with entry in it. An entry of that name keeps its other keys.
func (c Config) Merge(entry Entry) (string, error) {
	if !utf8.ValidString(c.text) || strings.Contains(c.text, "\x00") {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	merge := c.client.mergeJSON
	if c.client.usesTOML() {
		merge = c.client.mergeTOML
	}
	text, err := merge(c.text, entry)
	return c.mark + text, err
}

// Alone returns a file that has nothing but entry.
func (c Config) Alone(entry Entry) (string, error) { return Config{client: c.client}.Merge(entry) }

// Install merges entry into the file, and reports whether the file needed it. A file that gets a secret is made private.
func (c Config) Install(entry Entry, dryRun bool) (changed bool, err error) {
	after, err := c.Merge(entry)
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w", c.path, err)
	}
	changed = after != c.mark+c.text
	if info, err := os.Stat(c.path); err == nil && len(entry.Secrets) > 0 && !dryRun {
		if err := os.Chmod(c.path, info.Mode().Perm()&0o700); err != nil {
			return false, fmt.Errorf("%s cannot be made private, so it gets no secret: %w", c.path, err)
		}
	}
	if !changed || dryRun {
		return changed, nil
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o755); err != nil {
		return false, err
	}
	return true, files.Replace(c.path, 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, after)
		return err
	})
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
