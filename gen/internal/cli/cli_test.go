package cli

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected output of the cases in testdata")

func write(t testing.TB, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func run(t testing.TB, args ...string) (output string, code int) {
	var out bytes.Buffer
	code = Run(t.Context(), args, &out, &out)
	return out.String(), code
}

// TestCases lays out each archive's files. A section named "$ ARGUMENTS" is a command's output and exit code.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range cases {
		name, _ = filepath.Abs(name)
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			write(t, "go.mod", "module example.com/try\n")
			for i, file := range archive.Files {
				command, isCommand := strings.CutPrefix(file.Name, "$ ")
				if !isCommand {
					write(t, file.Name, string(file.Data))
					continue
				}
				output, code := run(t, strings.Fields(command)...)
				archive.Files[i].Data = fmt.Appendf(nil, "%sexit %d\n", output, code)
				if diff := cmp.Diff(string(file.Data), string(archive.Files[i].Data)); diff != "" && !*update {
					t.Errorf("%s\n%s", command, diff)
				}
			}
			if *update {
				write(t, name, string(txtar.Format(archive)))
			}
		})
	}
}

func TestLintRulesPageIsCurrent(t *testing.T) {
	const page = "../../../docs/reference/lint.md"
	want, _ := run(t, "lint", "--rules")
	if *update {
		write(t, page, want)
	}
	if got, _ := os.ReadFile(page); string(got) != want {
		t.Error("docs/reference/lint.md is stale; run this test with -update")
	}
}
