package disting

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
)

// stored returns the files of a data folder that hold anything.
func stored(t *testing.T, dir string) (paths []string) {
	err := filepath.WalkDir(filepath.Join(dir, "disting"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 && goruntime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if err == nil && !entry.IsDir() && info.Size() > 0 {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestDamageIsNeverServed(t *testing.T) {
	dir := t.TempDir()
	u, module := start(t, &computer{}, dir)
	u.ok("set_parameter_value", setFrequency)
	reads := [][2]string{
		{"get_parameter_value", getFrequency}, {"manage_files", `{"action": "list", "path": "/samples/Breaks"}`},
		{"build_preset", `{"name": "A", "dry_run": true, "slots": [{"algorithm": "samp", "parameters": {"Folder": "Breaks", "Sample": 23}}]}`},
	}
	var answers []result
	for _, read := range reads {
		answers = append(answers, u.ok(read[0], read[1]))
	}
	paths, random := stored(t, dir), rand.New(rand.NewPCG(1, 5))
	for flip := range 60 {
		path := paths[flip%len(paths)]
		whole, _ := os.ReadFile(path)
		broken := bytes.Clone(whole)
		broken[random.IntN(len(broken))] ^= 1 << random.IntN(8)
		writeFile(t, path, string(broken))
		for i, read := range reads {
			if got := u.call(read[0], read[1]); !bytes.Equal(got, answers[i]) {
				u.expect(got, `{"success": false, "error": "…damaged"}`)
			}
		}
		if !slices.ContainsFunc(module.Check(t.Context()), func(f runtime.Finding) bool { return !f.OK }) || module.Backup(t.Context(), io.Discard) == nil {
			t.Errorf("flip %d in %s was not found", flip, path)
		}
		writeFile(t, path, string(whole))
	}
}

func TestAWriteCostsWhatItChanges(t *testing.T) {
	dir := t.TempDir()
	u, _ := start(t, &computer{}, dir)
	for n := range 40 {
		u.ok("manage_preset", fmt.Sprintf(`{"action": "save", "name": "P%d"}`, n))
	}
	for _, c := range []struct {
		tool, arguments string
		newFiles        int // a save writes the file, its folder's listing and the root's
	}{{"set_parameter_value", setFrequency, 0}, {"manage_preset", `{"action": "save", "overwrite": true}`, 3}} {
		before := stored(t, dir)
		u.ok(c.tool, c.arguments)
		after := stored(t, dir)
		total := len(after)
		if fresh := slices.DeleteFunc(after, func(path string) bool { return slices.Contains(before, path) }); len(fresh) != c.newFiles || total != len(before) {
			t.Errorf("%s wrote %v, and left %d files of %d", c.tool, fresh, total, len(before))
		}
	}
	if record, _ := os.ReadFile(filepath.Join(dir, "disting", "simulator.json")); strings.Contains(string(record), "P7.json") {
		t.Error("the file that every edit rewrites lists the card")
	}
}

func TestCardIsInBackups(t *testing.T) {
	source, from := start(t, &computer{}, t.TempDir())
	source.ok("set_parameter_value", setFrequency)
	source.ok("manage_preset", `{"action": "save", "name": "Kept"}`)
	var backup bytes.Buffer
	if err := from.Backup(t.Context(), &backup); err != nil || !strings.Contains(from.Elsewhere, "SD card") {
		t.Fatal(err, from.Elsewhere)
	}
	dir := t.TempDir()
	target, to := start(t, &computer{}, dir)
	target.ok("manage_preset", `{"action": "save", "name": "Mine"}`)
	before := stored(t, dir)
	whole := backup.String()
	cut := whole[:strings.LastIndex(whole, `{"ref"`)]
	if err := to.Restore(t.Context(), strings.NewReader(cut), true, func() error { return nil }); err == nil || !slices.Equal(stored(t, dir), before) {
		t.Errorf("a backup that lacks a file gave %v, and left %v", err, stored(t, dir))
	}
	if err := to.Restore(t.Context(), strings.NewReader(whole), true, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	target.ok("manage_preset", `{"action": "load", "name": "Kept"}`)
	target.ok("get_parameter_value", getFrequency, `{"data": {"value": 440}}`)
}

func TestHistorySaysWho(t *testing.T) {
	u, _ := start(t, &computer{}, t.TempDir())
	for _, subject := range []string{"first", "second"} {
		ctx := runtime.WithPrincipal(t.Context(), &runtime.Principal{Subject: subject})
		if _, err := u.CallTool(ctx, "add_algorithm", []byte(`{"algorithm_name": "VCA", "requestId": "same"}`)); err != nil {
			t.Fatal(err)
		}
	}
	u.ok("undo_edit", `{}`, `{"data": {"authors": ["second"], "next_author": "first"}}`)
}
