package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/specfile"
)

const toolSpec = `name: ping
description: |
  Answers, café.
  Twice.
annotations: {readOnlyHint: true}
input:
  type: object
  properties:
    count: {type: integer, maximum: 1e3}
`

func smallProject(t testing.TB) {
	t.Chdir(t.TempDir())
	write(t, "go.mod", "module example.com/try\n")
	write(t, "spec/tenon.yaml", "name: try\ntoolsets: [net]\n")
	write(t, "spec/net/tools/ping.yaml", toolSpec)
}

func mustRun(t testing.TB, args ...string) {
	t.Helper()
	if output, code := run(t, args...); code != 0 {
		t.Fatalf("%v: exit %d\n%s", args, code, output)
	}
}

func snapshot(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS("."), dir, func(name string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(name)
		files[name] = string(data)
		return nil
	})
	return files
}

func TestGenerateKeepsHandWrittenFilesAndRemovesOnlyItsOwn(t *testing.T) {
	smallProject(t)
	mustRun(t, "generate")
	write(t, "handwritten/net/ping_tool.go", "package net\n\nfunc (h *handler) Ping() {} // mine")
	write(t, "generated/net/notes.txt", "mine")
	before := snapshot("handwritten")
	write(t, "spec/tenon.yaml", "name: try\ntoolsets: []\n")
	if _, code := run(t, "generate", "--check"); code != 1 || snapshot("generated")["generated/net/types_gen.go"] == "" {
		t.Errorf("--check exited %d, or wrote", code)
	}
	mustRun(t, "generate")
	if diff := cmp.Diff(map[string]string{"generated/net": "", "generated/net/notes.txt": "mine"}, snapshot("generated/net")); diff != "" {
		t.Error(diff)
	}
	write(t, "spec/tenon.yaml", "name: try\ntoolsets: [net]\n")
	mustRun(t, "generate")
	mustRun(t, "generate", "--check")
	if diff := cmp.Diff(before, snapshot("handwritten")); diff != "" {
		t.Error(diff)
	}
}

func TestAStubIsWrittenOnlyWhereItHidesNothing(t *testing.T) {
	for source, want := range map[string]string{
		"type handler struct{ sync.Mutex }":                         "func (h *handler) Ping(",
		"type server struct{}; func (server) Pong() {}":             "func (h server) Ping(",
		"type handler struct{ part }; func (part) Ping() {}":        "",
		"type handler struct{ *other.Tools }":                       "",
		"func New() {}":                                             "",
		"type handler struct{}; func (h *handler) Ping( unfinished": "",
	} {
		smallProject(t)
		write(t, "spec/net/tools/pong.yaml", strings.Replace(toolSpec, "ping", "pong", 1))
		write(t, "handwritten/net/module.go", "package net; "+source)
		mustRun(t, "generate")
		mustRun(t, "generate", "--check")
		if stub := snapshot("handwritten")["handwritten/net/ping_tool.go"]; !strings.Contains(stub, want) || (want == "") != (stub == "") {
			t.Errorf("beside %s, wrote %q", source, stub)
		}
	}
}

func TestAFailedRunChangesNothing(t *testing.T) {
	for name, obstacle := range map[string][2]string{
		"a spec error":         {"spec/net/tools/bad.yaml", "anme: bad"},
		"a file in the way":    {"handwritten", "not a folder"},
		"someone else's page":  {"generated/docs/net.md", "mine"},
		"a folder in its path": {"generated/net/types_gen.go/x", ""},
	} {
		t.Run(name, func(t *testing.T) {
			smallProject(t)
			write(t, obstacle[0], obstacle[1])
			before := snapshot(".")
			if output, code := run(t, "generate"); code != 1 {
				t.Errorf("exit %d: %s", code, output)
			}
			if diff := cmp.Diff(before, snapshot(".")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSpecsReadTheSameHoweverSaved(t *testing.T) {
	smallProject(t)
	mustRun(t, "generate")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(toolSpec)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	parsed, _ := specfile.Parse("ping.yaml", []byte(toolSpec))
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(toolSpec, "\n", "\r\n"),
		"UTF-16":       string(wide),
		"a header":     "%YAML 1.2\n---\n# A comment.\n" + toolSpec + "...\n",
		"JSON":         parsed.Pretty(),
	} {
		write(t, "spec/net/tools/ping.yaml", text)
		if output, code := run(t, "generate", "--check"); code != 0 {
			t.Errorf("%s: %s", name, output)
		}
	}
	if err := os.Rename("spec/net/tools/ping.yaml", "spec/net/tools/ping.json"); err != nil {
		t.Fatal(err)
	}
	write(t, "spec/net/tools/ping.json", "\ufeff"+parsed.JSON()+"\r\n")
	mustRun(t, "generate", "--check")
}

func TestWatchOutlivesAnError(t *testing.T) {
	smallProject(t)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan int)
	write(t, "spec/net/tools/ping.yaml", "name: [")
	go func() { done <- Run(ctx, []string{"generate", "--watch"}, io.Discard, io.Discard) }()
	for _, name := range []string{"ping", "pong_again"} {
		write(t, "spec/net/tools/ping.yaml", strings.Replace(toolSpec, "ping", name, 1))
		for !strings.Contains(snapshot("generated")["generated/docs/net.md"], name) {
			time.Sleep(20 * time.Millisecond)
		}
	}
	stop()
	if code := <-done; code != 0 {
		t.Errorf("exit %d", code)
	}
}

func TestDiffAgainstAGitRef(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	smallProject(t)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm spec"} {
		if out, err := exec.Command("git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	mustRun(t, "diff", "HEAD")
	write(t, "spec/net/tools/ping.yaml", strings.Replace(toolSpec, "1e3", "10", 1))
	if output, code := run(t, "diff", "HEAD"); code != 1 || !strings.Contains(output, "there is now maximum 10 (it was 1e3)") {
		t.Errorf("exit %d: %s", code, output)
	}
	if output, code := run(t, "diff", "no-such-ref"); code != 2 {
		t.Errorf("exit %d: %s", code, output)
	}
}

func benchmarkGenerate(b *testing.B, dir string) {
	for b.Loop() {
		if _, err := project.Generate(dir); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkGenerateOwnSpec(b *testing.B) { benchmarkGenerate(b, "../../..") }

func BenchmarkGenerateThousandTools(b *testing.B) {
	smallProject(b)
	for i := range 1000 {
		write(b, fmt.Sprintf("spec/net/tools/t%d.yaml", i), strings.Replace(toolSpec, "ping", fmt.Sprint("tool_", i), 1)+
			"    name: {type: string, pattern: '^[a-z]+$'}\n    mode: {enum: [fast, slow]}\n    at: {type: object, properties: {x: {type: number}}}\n"+
			"output: {type: object, properties: {items: {type: array, items: {type: string}}}}\nexamples: [{input: {count: 1}}]\n")
	}
	benchmarkGenerate(b, ".")
}

func TestSchemasThatWouldExplodeInlinedAreShared(t *testing.T) {
	smallProject(t)
	const levels = 40
	write(t, "spec/net/tools/ping.yaml", toolSpec+"    tree: {$ref: ../schemas/level0.yaml}\n")
	for level := range levels {
		write(t, fmt.Sprintf("spec/net/schemas/level%d.yaml", level), fmt.Sprintf("{type: object, properties: {a: {$ref: level%d.yaml}, b: {$ref: level%[1]d.yaml}}}", level+1))
	}
	write(t, fmt.Sprintf("spec/net/schemas/level%d.yaml", levels), "type: string")
	mustRun(t, "generate")
	if content := fmt.Sprint(snapshot("generated/content")); len(content) > 50_000 || !strings.Contains(content, "#/$defs/Level39") {
		t.Errorf("the content has %d bytes: %.2000s", len(content), content)
	}
}

func TestAlternativesThatDoubleAreRefusedOnce(t *testing.T) {
	// A level is itself and two references to the next, so 12 make 16,381 schemas and 13 make 32,765.
	for _, doubling := range []string{"{anyOf: [%s, %[1]s]}", "{oneOf: [%s, %[1]s]}", "{if: %s, then: %[1]s}"} {
		for levels, refusals := range map[int]int{12: 0, 13: 1, 70: 1} {
			smallProject(t)
			write(t, "spec/net/tools/ping.yaml", toolSpec+"    tree: {$ref: ../schemas/level0.yaml}\n")
			for level := range levels {
				write(t, fmt.Sprintf("spec/net/schemas/level%d.yaml", level), fmt.Sprintf(doubling, fmt.Sprintf("{$ref: level%d.yaml}", level+1)))
			}
			write(t, fmt.Sprintf("spec/net/schemas/level%d.yaml", levels), "type: string")
			refusal := fmt.Sprintf("level%d.yaml:1:1: with every $ref followed, this checks one value against more than 20000 schemas", levels-13)
			if output, code := run(t, "generate"); code != refusals || strings.Count(output, refusal) != refusals || strings.Count(output, "20000") != refusals {
				t.Errorf("%d levels of %s: exit %d\n%s", levels, doubling, code, output)
			}
		}
	}
}
