package disting

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// computerUser has a simulator of their own, and a folder that the server may use.
type computerUser struct {
	user
	dir string
}

func (b binary) withFolder(t *testing.T, dir string) computerUser {
	return computerUser{user{t, b.serve(t, "--disting", "sim", "--allow-dir", dir)}, dir}
}

// files calls manage_files. In its arguments, ~ is the folder.
func (u computerUser) files(arguments string, patterns ...string) result {
	u.Helper()
	return u.ok("manage_files", strings.ReplaceAll(arguments, "~", u.dir), patterns...)
}

func (u computerUser) refused(arguments, text string) {
	u.Helper()
	u.fails("manage_files", strings.ReplaceAll(arguments, "~", u.dir), text)
}

func tree(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			all[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func (b binary) managesFiles(t *testing.T) {
	u := b.withFolder(t, t.TempDir())
	var every []byte
	for n := range 1024 {
		every = append(every, byte(n))
	}
	writeFile(t, u.dir+"/a.wav", string(every))
	writeFile(t, u.dir+"/empty.txt", "")
	u.refused(`{"action": "upload", "local_path": "~/a.wav"}`, "say where")
	u.files(`{"action": "upload", "local_path": "~/a.wav", "path": "/samples/New"}`, `{"data": {"path": "/samples/New/a.wav", "bytes": 1024}}`)
	u.refused(`{"action": "upload", "local_path": "~/a.wav", "path": "/samples/new/A.WAV"}`, "overwrite: true")
	u.files(`{"action": "upload", "local_path": "~/empty.txt", "path": "/samples/New/run.sh"}`)
	u.files(`{"action": "list", "path": "samples/New"}`, `{"data": {"entries": [{"name": "a.wav", "size": 1024, "is_folder": false}, {"size": 0}]}}`)

	u.refused(`{"action": "download", "path": "/samples/New/a.wav", "local_path": "~"}`, "overwrite: true")
	u.refused(`{"action": "download", "path": "/samples/New/a.wav", "local_path": "~/../a.wav"}`, "--allow-dir")
	u.refused(`{"action": "download", "path": "/samples/New/run.sh", "local_path": "~/run.sh"}`, "extension")
	u.refused(`{"action": "download", "path": "/samples/New/b.wav", "local_path": "~/b.wav"}`, "has no /samples/New/b.wav")
	u.files(`{"action": "download", "path": "/samples/New/a.wav", "local_path": "~/copies/"}`)
	if got := tree(t, u.dir); got["copies/a.wav"] != string(every) || len(got) != 3 {
		t.Errorf("the folder has %d files, or the copy differs", len(got))
	}
	u.files(`{"action": "backup", "path": "/samples/New", "local_path": "~/new"}`, `{"data": {"copied": 1}, "warnings": ["…run.sh"]}`)

	u.refused(`{"action": "move", "path": "/samples/New/a.wav", "to": "/samples/Drums/Kick.wav"}`, "overwrite: true")
	u.files(`{"action": "move", "path": "/samples/New/a.wav", "to": "/samples/Drums/Kick.wav", "overwrite": true}`)
	u.files(`{"action": "move", "path": "/samples/Drums/Kick.wav", "to": "KICK.wav"}`)
	u.files(`{"action": "list", "path": "/samples/Drums"}`, `{"data": {"entries": [{}, {}, {"name": "KICK.wav", "size": 1024}, {}]}}`)
	u.refused(`{"action": "move", "path": "/samples", "to": "/samples/New"}`, "inside itself")
	u.refused(`{"action": "delete", "path": "/samples/New"}`, "only an empty folder")
	u.refused(`{"action": "delete", "path": "/samples/../presets"}`, "ends with a dot")
	u.files(`{"action": "delete", "path": "/samples/New/run.sh"}`)
	u.files(`{"action": "delete", "path": "/samples/New"}`)
	u.refused(`{"action": "list", "path": "/samples/New"}`, "has no /samples/New")
}

func (b binary) backsUpWhatChanged(t *testing.T) {
	u := b.withFolder(t, t.TempDir())
	const backup = `{"action": "backup", "local_path": "~/presets"`
	u.ok("manage_preset", `{"action": "save", "name": "Mine"}`)
	u.files(backup+`}`, `{"data": {"copied": 2}}`)
	u.files(backup+`}`, `{"data": {"copied": 0, "unchanged": 2}}`)
	// The file keeps its size, and is written within the same two seconds.
	u.ok("set_parameter_value", strings.Replace(setFrequency, "440", "2000", 1))
	u.ok("manage_preset", `{"action": "save", "overwrite": true}`)
	u.refused(backup+`}`, "Mine.json. Give overwrite: true")
	u.refused(`{"action": "restore", "local_path": "~/presets"}`, "/presets/Mine.json. Give overwrite: true")
	u.files(backup+`, "overwrite": true}`, `{"data": {"files": ["/presets/Mine.json"], "unchanged": 1}}`)
	u.files(`{"action": "delete", "path": "/presets/Mine.json"}`)
	writeFile(t, u.dir+"/presets/.DS_Store", "x")
	u.files(`{"action": "restore", "local_path": "~/presets"}`, `{"data": {"files": ["/presets/Mine.json"], "unchanged": 1}}`)
}

func (b binary) carriesRealPresets(t *testing.T) {
	originals := shareddata.Path(t, "disting/presets")
	u := b.withFolder(t, t.TempDir())
	if err := os.CopyFS(u.dir+"/up", os.DirFS(originals)); err != nil {
		t.Fatal(err)
	}
	u.files(`{"action": "restore", "local_path": "~/up", "path": "/presets/real"}`, `{"data": {"copied": 10}}`)
	u.files(`{"action": "backup", "local_path": "~/down", "path": "/presets/real"}`)
	want := tree(t, originals)
	if !maps.Equal(tree(t, u.dir+"/down"), want) {
		t.Error("the presets came back changed")
	}
	for name, content := range want {
		u.ok("manage_preset", fmt.Sprintf(`{"action": "load", "path": "/presets/real/%s"}`, name), fmt.Sprintf(`{"message": "…%d slots"}`, strings.Count(content, `"guid"`)))
	}
	for _, name := range []string{"FMSYX/!ROM1B.syx", "wavetables/warm-squ/1.wav", "samples/LABS Drm_Snr Mx/Sn1Hit_V1_RR1.wav", "samples/LABS Drm_Snr Mx/Sn1Hit_V2_RR2.wav",
		"samples/LABS Drm_Snr Mx/Other.wav", "samples/LABS Wurli/C3.wav"} {
		writeFile(t, u.dir+"/card/"+name, name)
	}
	u.files(`{"action": "restore", "local_path": "~/card", "path": "/"}`)
	u.files(`{"action": "backup", "local_path": "~/all.zip", "path": "/presets/real"}`, `{"data": {"copied": 15}, "warnings": ["…/FMSYX/!ROM2A.syx"]}`)
}

func (b binary) sharesAPack(t *testing.T) {
	dir := t.TempDir()
	sender, receiver := b.withFolder(t, dir), b.withFolder(t, dir)
	for _, name := range []string{"Choir/Ah.wav", "arp.lua", "shimmer.o"} {
		writeFile(t, dir+"/"+name, name)
	}
	sender.files(`{"action": "restore", "local_path": "~/Choir", "path": "/samples/Choir"}`)
	sender.files(`{"action": "upload", "local_path": "~/shimmer.o"}`, `{"data": {"plugins": [{"name": "shimmer"}]}}`)
	sender.ok("build_preset", `{"name": "Gift", "slots": [{"algorithm": "Lua", "parameters": {"Program": "through"}}, {"algorithm": "shimmer", "parameters": {"Amount": 7}},
		{"algorithm": "Sample Player", "parameters": {"Folder": "Choir"}}, {"algorithm": "Wavetable", "parameters": {"Wavetable": "Warm"}}]}`)
	const patch = `{"detail": "patch"}`
	unsaved := sender.ok("get_current_preset", patch)
	sender.files(`{"action": "upload", "local_path": "~/arp.lua"}`)
	sender.files(`{"action": "upload", "local_path": "~/shimmer.o", "overwrite": true}`)
	sender.expect(sender.ok("get_current_preset", patch), string(unsaved))
	sender.ok("set_parameter_value", `{"slot_index": 0, "parameter_name": "Program", "value": "arp"}`)
	sender.ok("manage_preset", `{"action": "save"}`)
	sender.files(`{"action": "backup", "path": "/presets/Gift.json", "local_path": "~/gift.zip"}`, `{"warnings": null, "data": {"copied": 5}}`)

	receiver.files(`{"action": "restore", "local_path": "~/gift.zip"}`, `{"data": {"copied": 4, "unchanged": 1}}`)
	receiver.ok("manage_preset", `{"action": "load", "name": "Gift"}`)
	receiver.expect(receiver.ok("get_current_preset", patch), string(sender.ok("get_current_preset", patch)))
}

func (b binary) keepsToTransferLimits(t *testing.T) {
	u := b.withFolder(t, t.TempDir())
	pack := func(count, size int, name string) {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for n := range count {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf(name, n), Method: uint16(min(size, int(zip.Deflate)))})
			_, _ = w.Write(make([]byte, size))
		}
		_ = archive.Close()
		writeFile(t, u.dir+"/pack.zip", data.String())
	}
	const unpack = `{"action": "restore", "local_path": "~/pack.zip", "path": "/"}`
	pack(1, 33<<20, "%d.wav")
	u.refused(unpack, "limit of 33554432")
	pack(2001, 0, "%d.wav")
	u.refused(unpack, "limit of 2000 files")
	pack(1, 0, "../%d.wav")
	u.refused(unpack, "cannot be a name")
	pack(900, 0, "many/%d.wav")
	for _, got := range []result{u.files(unpack, `{"data": {"copied": 900}}`), u.files(`{"action": "list", "path": "/many"}`, `{"message": "…Give offset"}`)} {
		if len(got) > runtime.ResultBudget {
			t.Errorf("a result has %d bytes", len(got))
		}
	}
	u.files(`{"action": "list", "path": "/many", "offset": 899}`, `{"data": {"entries": [{}], "next_offset": null}}`)
}

func (b binary) restoresWithoutPath(t *testing.T) {
	u := b.withFolder(t, t.TempDir())
	u.files(`{"action": "backup", "path": "/wavetables", "local_path": "~/tables"}`)
	u.refused(`{"action": "restore", "local_path": "~/tables"}`, "Bright.wav is not a preset; give path")
	u.refused(`{"action": "restore", "local_path": "~/tables/Warm.wav"}`, `"upload"`)

	u.files(`{"action": "backup", "path": "/", "local_path": "~/outer/card"}`)
	u.files(`{"action": "delete", "path": "/presets/Demo.json"}`)
	u.files(`{"action": "restore", "local_path": "~/outer/card"}`, `{"data": {"path": "/", "copied": 1, "files": ["/presets/Demo.json"]}}`)

	for name, folder := range map[string]string{"wrapped": "/outer", "flat": "/outer/card/presets"} {
		var zipped bytes.Buffer
		w := zip.NewWriter(&zipped)
		if err := errors.Join(w.AddFS(os.DirFS(u.dir+folder)), w.Close()); err != nil {
			t.Fatal(err)
		}
		writeFile(t, u.dir+"/"+name+".zip", zipped.String())
		u.files(`{"action": "delete", "path": "/presets/Demo.json"}`)
		u.files(`{"action": "restore", "local_path": "~/`+name+`.zip"}`, `{"data": {"copied": 1, "files": ["/presets/Demo.json"]}}`)
	}
	u.refused(`{"action": "delete", "path": "/presets/Demo"}`, "did you mean /presets/Demo.json?")
	u.refused(`{"action": "delete", "path": "/presets/Deep.json"}`, "/presets holds Demo.json")
}

func (b binary) loadsEditedPresets(t *testing.T) {
	u := b.withFolder(t, t.TempDir())
	u.files(`{"action": "backup", "local_path": "~"}`)
	marked := "\ufeff" + tree(t, u.dir)["Demo.json"]
	var wide []byte
	for _, r := range marked {
		wide = append(wide, byte(r), byte(r>>8))
	}
	for _, content := range []string{marked, string(wide)} {
		writeFile(t, u.dir+"/Edited.json", content)
		u.files(`{"action": "upload", "local_path": "~/Edited.json", "overwrite": true}`)
		u.ok("manage_preset", `{"action": "new"}`)
		u.ok("manage_preset", `{"action": "load", "name": "Edited"}`, `{"message": "Loaded /presets/Edited.json. \"Demo\" has 4 slots."}`)
		u.ok("manage_preset", `{"action": "load", "name": "Edited"}`)
		u.files(`{"action": "list"}`, `{"message": "/ holds 4 items."}`)
		u.files(`{"action": "backup", "path": "/presets/Edited.json", "local_path": "~/a.zip", "overwrite": true}`)
	}
}

// A dry run on the simulator builds the patch and forgets it, which its error must not call a rollback.
func (b binary) rehearsesFailure(t *testing.T) {
	b.withFolder(t, t.TempDir()).fails("build_preset",
		`{"name": "A", "dry_run": true, "slots": [{"algorithm": "Delay", "parameters": {"Time": "9 s"}}]}`, "nothing was changed: /slots/0")
}
