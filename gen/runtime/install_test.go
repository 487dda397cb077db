package runtime_test

import (
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
)

const secretURL = "postgres://u:hunter2@db/x"

// installer returns a function that runs install in a new home folder.
func installer(t *testing.T, env map[string]string) (home string, install func(line string, wantCode int) string) {
	home = t.TempDir()
	t.Chdir(home)
	env["HOME"], env["USERPROFILE"] = home, home
	p, server := newProbe()
	server.Modules["shaped"] = func(host *runtime.Host) (runtime.Module, error) {
		module, err := p.shaped(host)
		module.Environment = []string{"SHOP_KEY", "SHOP_OTHER"}
		return module, err
	}
	return home, func(line string, wantCode int) string {
		t.Helper()
		stdout, stderr, code := execute(server, env, "", append([]string{"install"}, strings.Split(line, ";")...)...)
		if code != wantCode || strings.Contains(stdout+stderr, "hunter") {
			t.Errorf("%s: exit code %d, and it said %s%s", line, code, stdout, stderr)
		}
		return stdout + stderr
	}
}

func TestInstallWritesTheFlagsGiven(t *testing.T) {
	home, install := installer(t, map[string]string{"PROBE_BOX_UNIT_ID": "3", "SHOP_KEY": "hunter3"})
	line := "cursor;--data;here;--map;m;--strict;--toolsets;plain,shaped;--allow-dir;.;--db;" + secretURL
	install(line+";--dry-run", 0)
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("the dry run made %v", entries)
	}
	install(line, 0)
	executable, _ := os.Executable()
	wantEntry := func(env map[string]any, args ...any) {
		t.Helper()
		wantEqual(t, parsed(t, readFile(t, ".cursor/mcp.json")),
			map[string]any{"mcpServers": map[string]any{"probe-box": map[string]any{"command": executable, "args": args, "env": env}}})
	}
	secrets, data := map[string]any{"PROBE_BOX_DB": secretURL, "SHOP_KEY": "hunter3"}, filepath.Join(home, "here")
	wantEntry(secrets, "serve", "--allow-dir", home, "--data", data, "--map", filepath.Join(home, "m"), "--profile", "cursor", "--strict", "--toolsets", "plain,shaped")
	wantAll(t, install(line, 0), "is already in", "the profile cursor", "PROBE_BOX_UNIT_ID is set here", "give --unit-id")

	install("cursor;--toolsets;plain;--unset;map,allow-dir", 0)
	wantEntry(secrets, "serve", "--data", data, "--profile", "cursor", "--strict", "--toolsets", "plain")
	install("cursor;--unset;db,strict,SHOP_KEY", 0)
	wantEntry(map[string]any{}, "serve", "--data", data, "--profile", "cursor", "--toolsets", "plain")
	wantAll(t, install("cursor;--unset;stirct", 2), `did you mean "strict"`)
}

func TestInstallKeepsSecretsOutOfArgumentsAndSharedFiles(t *testing.T) {
	_, install := installer(t, map[string]string{})
	writeFile(t, ".claude.json", `{"mcpServers":{"probe-box":{"command":"old","args":["serve","--db=`+secretURL+`","--max-heavy","3"]}}}`)
	install("claude-code", 0)
	wantAll(t, readFile(t, ".claude.json"), `["serve", "--max-heavy", "3"]`, `"PROBE_BOX_DB": "`+secretURL+`"`)
	if info, _ := os.Stat(".claude.json"); info.Mode().Perm() != 0o600 && goruntime.GOOS != "windows" {
		t.Errorf("its mode is %v", info.Mode())
	}
	for client, want := range map[string][2]string{
		"claude-code": {".mcp.json", `"PROBE_BOX_DB": "${PROBE_BOX_DB}"`},
		"vscode":      {".vscode/mcp.json", `"PROBE_BOX_DB": "${env:PROBE_BOX_DB}"`},
		"codex":       {".codex/config.toml", `env_vars = ["PROBE_BOX_DB"]`},
	} {
		wantAll(t, install(client+";--project;--db;"+secretURL, 0), "Set PROBE_BOX_DB where", " asks")
		if text := readFile(t, want[0]); !strings.Contains(text, want[1]) || strings.Contains(text, "hunter") {
			t.Errorf("%s holds %s", want[0], text)
		}
	}
	wantAll(t, install("codex;--name;my course", 2), "use letters, digits")
}
