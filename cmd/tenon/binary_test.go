package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
)

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func TestBinary(t *testing.T) {
	binary := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon")
	for name, test := range map[string]func(*testing.T, string){
		"starts lean, with every tool":      testStart,
		"answers a piped script in order":   testScript,
		"runs with an empty environment":    testEmptyEnvironment,
		"reports a client that has hung up": testClosedOutput,
	} {
		t.Run(name, func(t *testing.T) { test(t, binary) })
	}
}

// installed returns a copy of a binary. Linux maps the linker's own output in large pieces of
// the page cache, which moves resident memory by 5 MiB between builds of the same code.
func installed(t *testing.T, binary string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(binary))
	if _, err := exec.LookPath("cp"); err != nil {
		return binary
	}
	if output, err := exec.Command("cp", binary, path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func testStart(t *testing.T, binary string) {
	s := runtimetest.Spawn(t, installed(t, binary))
	raw, err := s.Request(t.Context(), "tools/list", struct{}{})
	if err != nil {
		t.Fatal(err)
	}
	var list struct{ Tools []struct{ Name string } }
	if err := json.Unmarshal(raw, &list); err != nil {
		t.Fatal(err)
	}
	var want []struct{ Name string }
	for _, toolset := range content.Server.Toolsets {
		for _, tool := range toolset.Tools {
			want = append(want, struct{ Name string }{tool.Name})
		}
	}
	if fmt.Sprint(list.Tools) != fmt.Sprint(want) || len(want) > 50 {
		t.Errorf("got %v, want the spec's %d tools, and 50 at most", list.Tools, len(want))
	}
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID())); err == nil {
		for field, mebibytes := range map[string]int{"VmHWM:": 30, "RssAnon:": 7} {
			_, rest, _ := strings.Cut(string(status), field)
			var kiB int
			if _, err := fmt.Sscan(rest, &kiB); err != nil || kiB >= mebibytes<<10 {
				t.Errorf("%s %d KiB, %v", field, kiB, err)
			}
		}
	}
	if entries, _ := os.ReadDir(s.DataDir); len(entries) > 0 {
		t.Errorf("starting made %v", entries)
	}
	if code := s.Close(); code != 0 || s.Stderr() != "" {
		t.Errorf("it exited with code %d and logged %q", code, s.Stderr())
	}
}

func testScript(t *testing.T, binary string) {
	const ticks = 50
	call := `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"universeId":"sol"%s}}}` + "\n"
	script := initialize + "\n\n{broken\n"
	for id := 1; id <= ticks; id++ {
		script += fmt.Sprintf(call, id, "send_universe_command", `,"command":{"type":"tick","dt":1}`)
	}
	script += fmt.Sprintf(call, ticks+1, "get_universe_state", "")
	cmd := exec.Command(binary, "serve", "--data", t.TempDir())
	cmd.Env, cmd.Stdin = []string{}, strings.NewReader(script)
	output, err := cmd.Output()
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	if err != nil || len(lines) != ticks+3 || !bytes.Contains(lines[1], []byte("-32700")) {
		t.Fatalf("got %d lines and %v:\n%.1000s", len(lines), err, output)
	}
	var last struct {
		Result struct{ StructuredContent struct{ Time float64 } }
	}
	if err := json.Unmarshal(lines[ticks+2], &last); err != nil || last.Result.StructuredContent.Time != ticks {
		t.Errorf("the read saw time %v, %v", last.Result.StructuredContent.Time, err)
	}
}

func testEmptyEnvironment(t *testing.T, binary string) {
	dir := t.TempDir()
	for _, test := range []struct {
		line string
		code int
		want string
	}{
		{"--version", 0, content.Server.Version},
		{"call list_universes --data data", 0, `"sol"`},
		{`call render_universe {"universeId":"sol"} --out sol.png --data data`, 0, "saved sol.png"},
		{`call get_universe_state {"universeId":"sun"} --data data`, 1, "sun"},
		{"call list_universe --data data", 2, `did you mean "list_universes"?`},
		{"read docs://universe/system-overview --data data", 0, "#"},
		{"backup all.backup --data data", 0, "Backed up"},
		{"restore all.backup --data other", 0, "Restored"},
		{"doctor --toolsets universe --data other", 0, "ok"},
	} {
		cmd := exec.Command(binary, strings.Fields(test.line)...)
		cmd.Env, cmd.Dir = []string{}, dir
		output, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != test.code || !bytes.Contains(output, []byte(test.want)) {
			t.Errorf("%s: exit code %d\n%.500s", test.line, code, output)
		}
	}
}

func testClosedOutput(t *testing.T, binary string) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	var log bytes.Buffer
	cmd := exec.Command(binary, "serve", "--data", t.TempDir())
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = []string{}, strings.NewReader(initialize), writer, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(log.String(), "the client has closed its end") {
		t.Errorf("got %v and %q", err, log.String())
	}
}
