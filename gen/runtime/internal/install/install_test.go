package install

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite each case's after")

var entry = Entry{Name: "tenon", Command: `C:\My "Tools"\tenon`, Args: []string{"serve", "--data", "/é&"}}

func clientOf(name string) Client {
	return Clients()[slices.IndexFunc(Clients(), func(c Client) bool { return strings.HasPrefix(name, c.Name) })]
}

func merge(client Client, before []byte) ([]byte, error) {
	entry := entry
	if bytes.Contains(before, []byte("STALE")) || bytes.Contains(before, []byte("SECRET")) {
		entry.Secrets, entry.Referenced, entry.Unset = map[string]string{"SECRET": `p"w`}, []string{"SHARED"}, []string{"STALE"}
	}
	after, err := client.config("", before).Merge(entry)
	return []byte(after), err
}

// A case is named after its client. Its after is the merged file, or the error.
// One that names the variable STALE also has its variables changed.
func TestMerge(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			client, before := clientOf(filepath.Base(path)), archive.Files[0].Data
			got, err := merge(client, before)
			if err != nil {
				got = []byte("error: " + err.Error() + "\n")
			}
			if *update {
				archive.Files[1].Data = got
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(got, archive.Files[1].Data) {
				t.Fatalf("got:\n%s", got)
			}
			if err == nil && len(before) > 0 {
				if again, _ := merge(client, windows(before)); !bytes.Equal(again, windows(got)) {
					t.Errorf("with a BOM and CRLF, got:\n%q", again)
				}
			}
		})
	}
}

func windows(text []byte) []byte {
	return append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
}

// FuzzMerge checks that a merge that succeeds leaves a file that parses and needs no second merge.
func FuzzMerge(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(archive.Files[0].Data)
		f.Add(bytes.TrimSpace(archive.Files[0].Data))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		for _, client := range []Client{clientOf("vscode"), clientOf("codex")} {
			once, err := merge(client, before)
			if err != nil {
				continue
			}
			if twice, err := merge(client, once); err != nil || !bytes.Equal(once, twice) {
				t.Errorf("%s: %q, then %q, %v", client.Name, once, twice, err)
			}
			if _, err := hujson.Parse(append(bytes.TrimPrefix(once, []byte("\uFEFF")), '\n')); client.typed && err != nil {
				t.Errorf("%q: %v", once, err)
			}
		}
	})
}

func TestInstallKeepsLinksAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfile"), filepath.Join(dir, "mcp.json")
	if err := os.WriteFile(target, []byte("{}"), 0o640); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
	before, _ := os.Stat(target)
	config, err := clientOf("cursor").Open(link)
	if err == nil {
		_, err = config.Install(entry, false)
	}
	if err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(target)
	if entries, _ := os.ReadDir(dir); len(entries) != 2 || after.Mode() != before.Mode() || after.Size() <= before.Size() {
		t.Errorf("got %v, mode %v, size %d", entries, after.Mode(), after.Size())
	}
}

func TestUserFiles(t *testing.T) {
	env := map[string]string{"APPDATA": "/roaming", "CODEX_HOME": "/codex"}
	for _, test := range []struct{ client, os, want string }{
		{"claude-desktop", "darwin", "/h/Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "/roaming/Claude/claude_desktop_config.json"},
		{"claude-code", "linux", "/h/.claude.json"},
		{"vscode", "linux", "/h/.config/Code/User/mcp.json"},
		{"codex", "darwin", "/codex/config.toml"},
		{"gemini", "windows", "/h/.gemini/settings.json"},
	} {
		got := clientOf(test.client).UserFile(Machine{OS: test.os, Home: "/h", Getenv: func(name string) string { return env[name] }})
		if filepath.ToSlash(got) != test.want {
			t.Errorf("%s on %s: got %s", test.client, test.os, got)
		}
	}
}
