package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
)

var (
	repository = os.DirFS("../..")
	fenced     = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
)

// manualOf returns the folder of docs that covers a toolset.
func manualOf(toolset string) string {
	return "docs/" + strings.Replace(toolset, "observatory", "universe", 1)
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestReferencesHaveTheSpecsLimits(t *testing.T) {
	for _, toolset := range content.Server.Toolsets {
		name := manualOf(toolset.Name) + "/reference.md"
		page := readPage(t, name)
		for _, limit := range toolset.Limits {
			if row := fmt.Sprintf("| %s | %d | %s |", limit.Name, limit.Value, limit.Description); !strings.Contains(page, row) {
				t.Errorf("%s lacks this row:\n%s", name, row)
			}
		}
	}
}

func TestReadmeShowsWhatInitWrites(t *testing.T) {
	const template = "gen/internal/scaffold/template/"
	blocks := fenced.FindAllStringSubmatch(readPage(t, "README.md"), 2)
	for i, name := range []string{"spec/hello/tools/greet.yaml.tmpl", "handwritten/hello/greet_tool.go.tmpl"} {
		for line := range strings.Lines(blocks[i][3]) {
			if !strings.Contains(readPage(t, template+name), line) {
				t.Errorf("%s lacks %q", name, line)
			}
		}
	}
}

// TestWalks runs each page's console blocks in one empty folder, after writing the blocks that have a title
// to files. What follows a command is a part of its JSON, or else lines that it prints.
func TestWalks(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh to run the commands")
	}
	binary := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon")
	pages, _ := fs.Glob(repository, "docs/*/*.md")
	for _, name := range pages {
		if page := readPage(t, name); strings.Contains(page, "\n$ tenon ") {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				walk(t, binary, page)
			})
		}
	}
}

func walk(t *testing.T, binary, page string) {
	dir, home := t.TempDir(), t.TempDir()
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		language, title, text := block[1], block[2], block[3]
		if file := filepath.Join(dir, title); title != "" {
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if language != "console" {
			continue
		}
		for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, shown := splitCommand(step)
			var stdout, stderr bytes.Buffer
			cmd := exec.Command("sh", "-c", command)
			cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
			cmd.Env = []string{"HOME=" + home, "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
			if err := matches(shown, cmd.Run(), stdout.String(), stderr.String()); err != nil {
				t.Fatalf("$ %s\n%v\n%.3000s%.1000s", command, err, &stdout, &stderr)
			}
		}
	}
}

// splitCommand ends a command at the first line's end that is neither quoted nor escaped.
func splitCommand(step string) (command, shown string) {
	end := len(regexp.MustCompile(`^(?s:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\n])*`).FindString(step))
	return step[:end], strings.TrimSpace(step[end:])
}

func matches(shown string, failure error, stdout, stderr string) error {
	var want, got any
	if shown == "" {
		return failure
	}
	if !strings.HasPrefix(shown, "{") {
		for line := range strings.Lines(shown) {
			if !strings.Contains(stdout+stderr, strings.TrimSpace(line)) {
				return fmt.Errorf("it does not print %q", line)
			}
		}
		return nil
	}
	if err := json.Unmarshal([]byte(shown), &want); err != nil {
		return fmt.Errorf("the page's JSON: %w", err)
	}
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		return fmt.Errorf("it prints no JSON: %w", err)
	}
	return includes(got, want, "")
}

// includes lets want leave out keys, and the later items of a list.
func includes(got, want any, pointer string) error {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			if err := includes(got[key], want[key], pointer+"/"+key); err != nil {
				return err
			}
		}
	case []any:
		got, ok := got.([]any)
		if !ok || len(got) < len(want) || len(want) == 0 && len(got) > 0 {
			return fmt.Errorf("%s has %d items, and the page shows %d", pointer, len(got), len(want))
		}
		for i := range want {
			if err := includes(got[i], want[i], fmt.Sprint(pointer, "/", i)); err != nil {
				return err
			}
		}
	default:
		if got != want {
			return fmt.Errorf("%s is %v, and the page shows %v", pointer, got, want)
		}
	}
	return nil
}

func TestLinksLeadSomewhere(t *testing.T) {
	top, _ := fs.Glob(repository, "*.md")
	pages, _ := fs.Glob(repository, "docs/*.md")
	inner, _ := fs.Glob(repository, "docs/*/*.md")
	link, heading := regexp.MustCompile(`(?:\]\(|src=")([^)":#]*)(?:#([^)]*))?[)"]`), regexp.MustCompile(`(?m)^#+ (.*)`)
	for _, name := range append(append(top, pages...), inner...) {
		for _, found := range link.FindAllStringSubmatch(fenced.ReplaceAllString(readPage(t, name), ""), -1) {
			target := name
			if found[1] != "" {
				target = path.Join(path.Dir(name), found[1])
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which is not there", name, found[1])
				continue
			}
			anchors := map[string]bool{"": true}
			if found[2] != "" {
				for _, title := range heading.FindAllStringSubmatch(readPage(t, target), -1) {
					anchors[strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
				}
			}
			if !anchors[found[2]] {
				t.Errorf("%s links to #%s, which %s lacks", name, found[2], target)
			}
		}
	}
}
