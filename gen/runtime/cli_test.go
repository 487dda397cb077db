package runtime_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "bom.json", "\uFEFF{\r\n\"name\": \"é\"}\r\n")
	writeFile(t, "utf16.json", "\xff\xfe{\x00\"\x00n\x00a\x00m\x00e\x00\"\x00:\x00\"\x00\xe9\x00\"\x00}\x00")
	writeFile(t, "broken.json", "{\n  \"name\": ,\n}")
	for _, test := range []struct {
		line           string
		code           int
		stdout, stderr string
	}{
		{`call write`, 0, `{"paths":true,"repair":true,"text":"","warnings":["noted"]}` + "\n", ""},
		{`--strict call write {"name":"a"}`, 0, `"repair":false,"text":"a"`, ""},
		{`call write - --toolsets plain`, 0, `"text":"piped"`, ""},
		{`call write @bom.json`, 0, `"text":"é"`, ""},
		{`call write @utf16.json`, 0, `"text":"é"`, ""},
		{`call draw`, 0, `{"content":[{"type":"text"`, ""},
		{`call write {"x":1}`, 1, "", "Invalid arguments for write:\n/x: is not allowed"},
		{`call shaped {"fail":"no"}`, 1, `{"error":"no"`, "probe-box: no"},
		{`call write @broken.json`, 2, "", "broken.json: not valid JSON at line 2, column 11"},
		{`call write @absent.json`, 2, "", "reading absent.json"},
		{`call write name=a`, 2, "", "not valid JSON"},
		{`call wrote`, 2, "", `did you mean "write"?`},
		{`call`, 2, "", "an argument is missing"},
		{`call write {} {}`, 2, "", "unexpected argument"},
		{`call write --out absent/x`, 2, "", "cannot write absent/x"},
		{`read notes://a`, 0, `{"id":"a"}` + "\n", ""},
		{`read notes://missing`, 1, "", "note missing: not found"},
		{`tools`, 0, "write   Writes.\n", ""},
		{`tools --json`, 0, `{"tools":[{"annotations"`, ""},
		{`tools draw`, 0, `{"name":"draw"`, ""},
		{`tools --toolsets plian`, 2, "", `did you mean "plain"?`},
		{`tools --log-level loud`, 2, "", "the choices are debug, info, warn, error"},
		{`tools --profile nobody`, 2, "", "unknown profile"},
		{`tools --unit-id x`, 2, "", "expected a whole number"},
		{`tools --unit-id 13`, 2, "", "13 is unlucky"},
		{`tools --stritc`, 2, "", `did you mean "--strict"?`},
		{`serve --max-result much`, 2, "", "such as 64MiB"},
		{`serve --token t`, 2, "", "--token needs an address"},
		{`serve --http 0.0.0.0:0`, 2, "", "set a token with --token or PROBE_BOX_TOKEN"},
		{`serve --http :0 --token=`, 2, "", "--token is empty"},
		{`serve --http :0 --allow-origin *`, 2, "", "is not an origin"},
		{`serve --http localhost`, 2, "", "--http takes HOST:PORT"},
		{`serve --http :0 --allow-host https://mcp.example`, 2, "", "is not a host name"},
		{`restore .`, 1, "", "it is a directory"},
		{`completion`, 2, "", "name a shell: bash, "},
		{`completion bsh`, 2, "", `did you mean "bash"?`},
		{`call draw --out -`, 0, "\x89PNG", ""},
		{`call draw --out a.jpg`, 0, "caption", "it holds image/png, not the image/jpeg"},
		{`call write --out a.json`, 0, `"text":""`, "saved a.json"},
		{`install cursor --dry-run --project --db postgres://u@db/x?password=secret&a=b`, 0, `"${env:PROBE_BOX_DB}"`, "temporary build"},
		{`install cursor --dry-run --db postgres://u:se/c#ret@db/x`, 0, `"PROBE_BOX_DB": "xxxxx"`, "temporary build"},
		{`serv`, 2, "", "serve"},
		{``, 2, "", "name a command"},
		{`--version`, 0, "probe-box version 1.2.3", ""},
		{`--help`, 0, "--db URL", ""},
		{`completion zsh`, 0, "#compdef probe-box", ""},
		{`__complete call cr`, 0, "crunch", "directive"},
		{`doctor`, 0, "ok    device: unit 7", ""},
		{`doctor --loud`, 1, "FAIL  device: unit 7\n      fix: Plug it in.", "1 of 2 checks failed"},
		{`install cursr`, 2, "", `did you mean "cursor"?`},
	} {
		stdout, stderr, code := execute(probeServer(), map[string]string{"HOME": "."}, `{"name":"piped"}`, strings.Fields(test.line)...)
		matches := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if code != test.code || !matches(stdout, test.stdout) || !matches(stderr, test.stderr) {
			t.Errorf("%s: exit %d\nstdout: %.600s\nstderr: %s", test.line, code, stdout, stderr)
		}
	}
}

func TestFlagsBeatTheEnvironment(t *testing.T) {
	p, server := newProbe()
	home := t.TempDir()
	env := map[string]string{"HOME": home, "USERPROFILE": home, "PROBE_BOX_DB": "secret", "PROBE_BOX_LOUD": "1", "PROBE_BOX_DATA": "~/kept", "PROBE_BOX_TOOLSETS": "shaped"}
	stdout, _, _ := execute(server, env, "", "tools", "--toolsets", "plain")
	wantEqual(t, strings.Count(stdout, "\n"), 4)
	wantEqual(t, p.host.Flags, map[string]string{"db": "secret", "loud": "true", "map": "", "unit-id": "7"})
	wantEqual(t, p.host.DataDir, filepath.Join(home, "kept"))
	if help, _, _ := execute(server, env, "", "serve", "--help"); strings.Contains(help, "secret") {
		t.Error("the help shows a setting from the environment")
	}
	_, stderr, code := execute(server, map[string]string{"PROBE_BOX_UNIT_ID": "x"}, "", "tools")
	wantEqual(t, code, 2)
	wantAll(t, stderr, "PROBE_BOX_UNIT_ID")
}

func TestOutSavesThePicture(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, want := range map[string]string{"a.png": "\x89PNG", "a.svg": "<svg/>", "a": "\x89PNG"} {
		stdout, _, code := execute(probeServer(), nil, "", "call", "draw", "--out", name, "--data", ".")
		wantEqual(t, []any{code, readFile(t, name)}, []any{0, want})
		wantAll(t, stdout, "caption")
	}
	_, _, code := execute(probeServer(), nil, "", "call", "write", `{"fail":"no"}`, "--out", "a.png", "--data", ".")
	wantEqual(t, []any{code, readFile(t, "a.png")}, []any{1, "\x89PNG"})
	stdout, stderr, code := execute(probeServer(), nil, "", "call", "write", "--out", "a.png", "--data", ".")
	wantEqual(t, []any{code, readFile(t, "a.png")}, []any{1, "\x89PNG"})
	wantAll(t, stdout+stderr, `"text":""`, "the call succeeded, but its result is JSON")
}

func TestArgumentsOverTheLimit(t *testing.T) {
	_, stderr, code := execute(probeServer(), nil, strings.Repeat(" ", 32<<20-1)+"{}", "call", "write", "-", "--data", ".")
	wantEqual(t, code, 2)
	wantAll(t, stderr, "over the limit of 32 MiB")
}

func TestDoctorGivesUpOnASilentCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		server.Modules["shaped"] = func(host *runtime.Host) (runtime.Module, error) {
			module, err := p.shaped(host)
			module.Check = func(context.Context) []runtime.Finding { <-t.Context().Done(); return nil }
			return module, err
		}
		began := time.Now()
		stdout, _, code := execute(server, nil, "", "doctor", "--data", ".")
		wantEqual(t, []any{code, time.Since(began)}, []any{1, 22 * time.Second})
		wantAll(t, stdout, "ok    device", "FAIL  shaped: the check did not finish")
	})
}

func TestBackupAndRestore(t *testing.T) {
	t.Chdir(t.TempDir())
	p, server := newProbe()
	run := func(stdin, line string, wantCode int, want string) {
		t.Helper()
		stdout, stderr, code := execute(server, nil, stdin, append(strings.Fields(line), "--data", ".")...)
		wantEqual(t, code, wantCode)
		wantAll(t, stdout+stderr, want)
	}
	p.stored = []byte("the precious data")
	run("", "backup kept", 0, "Backed up")
	run("", "backup kept", 0, "Backed up")
	writeFile(t, "notes.txt", "mine")
	run("", "backup notes.txt", 1, "is not a backup")
	run("", "backup probe.db-wal", 1, "named like the store")

	p.stored = nil
	run("", "backup kept", 1, "nothing is stored here")
	run("", "backup first", 0, "Backed up")

	p.stored = []byte("newer")
	whole := readFile(t, "kept")
	run("", "restore kept", 1, "the store holds data")
	run(whole[:len(whole)-30], "restore - --replace", 1, "cut short")
	run(strings.Replace(whole, "precious", "previous", 1), "restore - --replace", 1, "damaged")
	run("", "restore notes.txt --replace", 1, "not a backup")
	wantEqual(t, string(p.stored), "newer")
	run("", "restore kept --replace", 0, "kept in ")
	replaced, _ := filepath.Glob("replaced-*.backup")
	wantEqual(t, len(replaced), 1)
	wantAll(t, readFile(t, replaced[0]), "newer")
	_, stderr, _ := execute(server, nil, "", "backup", "kept", "--data", "other")
	wantAll(t, stderr, "a backup of another store")
	wantEqual(t, readFile(t, "kept"), whole)
	if !bytes.Equal(p.stored, []byte("the precious data")) {
		t.Errorf("restored %q", p.stored)
	}
}
