//go:build unix

package deployment

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// Each folder of testdata/releases is what one release made of testdata/release-script.json:
// its data directory, a backup, and its answers to the script's reads. None is ever remade or edited.
const releases = "testdata/releases"

var release = flag.String("release", "", "the version under which TestRecordRelease adds a store to "+releases)

// exchange is a tool call or a resource read, and perhaps its answer.
type exchange struct {
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	URI       string          `json:"uri,omitempty"`
	Answer    json.RawMessage `json:"answer,omitempty"`
}

func (e exchange) ask(t *testing.T, session *runtimetest.Session) json.RawMessage {
	t.Helper()
	if e.URI != "" {
		contents, err := session.ReadResource(t.Context(), e.URI)
		must(t, err)
		return json.RawMessage(contents.Text)
	}
	result, err := session.CallTool(t.Context(), e.Tool, e.Arguments)
	must(t, err)
	return result.Structured
}

func readJSON[T any](t *testing.T, path string) T {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return livetest.Decode[T](t, string(text))
}

func (bin tenon) connect(t *testing.T, db storetest.Database) *runtimetest.Session {
	t.Helper()
	return runtimetest.Spawn(t, string(bin), append(db.Args(), "--disting", "sim")...)
}

func TestRecordRelease(t *testing.T) {
	if *release == "" {
		t.Skip("run with -release VERSION when making one")
	}
	dir := filepath.Join(releases, *release)
	must(t, os.Mkdir(dir, 0o755))
	bin, db := build(t), storetest.Database{DataDir: filepath.Join(dir, "data")}
	script, session := readJSON[struct{ Writes, Reads []exchange }](t, "testdata/release-script.json"), bin.connect(t, db)
	for _, write := range script.Writes {
		write.ask(t, session)
	}
	var lines []string
	for _, read := range script.Reads {
		read.Answer = read.ask(t, session)
		line, err := json.Marshal(read)
		must(t, err)
		lines = append(lines, string(line))
	}
	session.Close()
	must(t, os.WriteFile(filepath.Join(dir, "answers.json"), []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o644))
	bin.run(t, db, "backup", filepath.Join(dir, "tenon.backup"))
}

func (bin tenon) testReleases(t *testing.T) {
	versions, err := os.ReadDir(releases)
	must(t, err)
	for _, version := range versions {
		dir := filepath.Join(releases, version.Name())
		t.Run(version.Name()+"/open", func(t *testing.T) {
			db := storetest.SQLite(t)
			must(t, os.CopyFS(db.DataDir, os.DirFS(filepath.Join(dir, "data"))))
			bin.checkRelease(t, dir, db)
		})
		t.Run(version.Name()+"/restore", func(t *testing.T) {
			storetest.Run(t, func(t *testing.T, db storetest.Database) {
				bin.run(t, db, "restore", filepath.Join(dir, "tenon.backup"))
				// And on to a third store, by a backup that must not depend on the toolsets in use.
				again, third := filepath.Join(t.TempDir(), "again.backup"), storetest.SQLite(t)
				bin.run(t, db, "backup", again, "--toolsets", "disting")
				bin.run(t, third, "restore", again, "--toolsets", "universe")
				bin.checkRelease(t, dir, db)
				bin.checkRelease(t, dir, third)
			})
		})
	}
}

// A backup has a part for the database and one for the simulator's files. Whichever refuses, neither is restored.
func (bin tenon) testRestoreIsAllOrNothing(t *testing.T) {
	for _, write := range []exchange{
		{Tool: "add_algorithm", Arguments: []byte(`{"algorithm_name":"LFO"}`)},
		{Tool: "create_universe", Arguments: []byte(`{"name":"Mine"}`)},
	} {
		db := storetest.SQLite(t)
		session := bin.connect(t, db)
		write.ask(t, session)
		contents := func() string {
			return string(exchange{Tool: "list_universes"}.ask(t, session)) + string(exchange{Tool: "get_current_preset"}.ask(t, session))
		}
		before := contents()
		said, err := exec.Command(string(bin), append([]string{"restore", filepath.Join(releases, "0.1.0", "tenon.backup")}, db.Args()...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(said), "--replace") {
			t.Errorf("after %s, the restore said %s, %v", write.Tool, said, err)
		}
		if after := contents(); after != before {
			t.Errorf("a refused restore changed\n%s\nto\n%s", before, after)
		}
	}
}

// A limit on the size of files stands in for a disk with no room even for SQLite's index of its log.
func (bin tenon) testNoRoomToGrow(t *testing.T) {
	full, rescued := storetest.SQLite(t), storetest.SQLite(t)
	bin.run(t, full, "call", "create_universe", `{"name":"Precious"}`)
	cramped := func(args ...string) *exec.Cmd {
		return exec.Command("/bin/sh", slices.Concat([]string{"-c", `ulimit -f 1 && exec "$0" "$@"`, string(bin)}, args, full.Args())...)
	}
	if said, err := cramped("call", "create_universe", `{"name":"More"}`).CombinedOutput(); err == nil || !strings.Contains(string(said), "full disk") {
		t.Errorf("a write said %s, %v", said, err)
	}
	if said, err := cramped("call", "list_universes").CombinedOutput(); err != nil || !strings.Contains(string(said), "Precious") {
		t.Errorf("a read said %s, %v", said, err)
	}
	backup, err := cramped("backup", "-").Output()
	must(t, err)
	path := filepath.Join(t.TempDir(), "rescued.backup")
	must(t, os.WriteFile(path, backup, 0o600))
	bin.run(t, rescued, "restore", path)
	if got, want := bin.run(t, rescued, "call", "list_universes"), bin.run(t, full, "call", "list_universes"); got != want {
		t.Errorf("the backup holds %s, want %s", got, want)
	}
}

// checkRelease expects a store to answer as the release did, and its past to be usable.
func (bin tenon) checkRelease(t *testing.T, dir string, db storetest.Database) {
	session := bin.connect(t, db)
	for _, read := range readJSON[[]exchange](t, filepath.Join(dir, "answers.json")) {
		got, want := livetest.Decode[any](t, string(read.ask(t, session))), livetest.Decode[any](t, string(read.Answer))
		if err := covers(got, want, ""); err != nil {
			t.Errorf("%s%s: %v", read.Tool, read.URI, err)
		}
	}
	exchange{Tool: "revert_universe", Arguments: []byte(`{"universeId":"sol","version":4}`)}.ask(t, session)
	past := string(exchange{Tool: "get_universe_state", Arguments: []byte(`{"universeId":"sol"}`)}.ask(t, session))
	if strings.Contains(past, `"jupiter"`) || !strings.Contains(past, "12345678901234567890") {
		t.Errorf("version 4 has come back as %s", past)
	}
	exchange{Tool: "undo_edit", Arguments: []byte(`{}`)}.ask(t, session)
}

// covers returns an error unless got has all that want has. A later release may add
// fields, and may word its advice differently.
func covers(got, want any, pointer string) error {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			if err := covers(got[key], want[key], pointer+"/"+key); err != nil && key != "warnings" && key != "message" {
				return err
			}
		}
	case []any:
		got, _ := got.([]any)
		if len(got) != len(want) {
			return fmt.Errorf("%s has %d items, and had %d", pointer, len(got), len(want))
		}
		for i := range want {
			if err := covers(got[i], want[i], fmt.Sprint(pointer, "/", i)); err != nil {
				return err
			}
		}
	default:
		if got != want {
			return fmt.Errorf("%s is %v, and was %v", pointer, got, want)
		}
	}
	return nil
}
