package disting

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
)

const (
	getFrequency = `{"slot_index": 2, "parameter_name": "Frequency"}`
	simulated    = `{"simulated": true}`
	notSimulated = `{"simulated": null}`
)

func TestAutoKeepsTheSimulatorAndMentionsAModule(t *testing.T) {
	system := &computer{}
	u, _ := start(t, system, t.TempDir())
	u.ok("get_parameter_value", getFrequency, simulated, `{"warnings": null}`)
	system.plug(rig.New(t, sim.Builtin()), nil)
	const mention = `{"warnings": ["…A disting NT is now connected (2- disting NT)"]}`
	u.ok("set_parameter_value", setFrequency, simulated, mention)
	u.fails("get_parameter_value", `{"slot_index": 9, "parameter_number": 0}`, "no slot 9", simulated, mention)
	if system.inUse() {
		t.Error("the module was opened")
	}
}

func TestAModuleNeverFallsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		module, system := rig.New(t, sim.Builtin()), &computer{}
		u, _ := start(t, system, t.TempDir())
		system.plug(module, port.ErrBusy)
		u.fails("get_parameter_value", getFrequency, "it is busy", notSimulated)
		system.plug(module, port.ErrForbidden)
		u.fails("get_parameter_value", getFrequency, "permission denied", notSimulated)
		system.plug(nil, nil)
		u.fails("get_parameter_value", getFrequency, "no longer connected", notSimulated)
		system.plug(module, nil)
		u.ok("get_parameter_value", getFrequency, notSimulated)

		named, _ := start(t, system, t.TempDir(), "disting", "midi:Other")
		named.fails("get_parameter_value", getFrequency, `no MIDI port is called "Other"; those connected are Keyboard, 2- disting NT`, notSimulated)
		wrongID, _ := start(t, system, t.TempDir(), "disting", "midi:DISTING", "disting-id", "5")
		wrongID.fails("get_parameter_value", getFrequency, "its SysEx ID is 5 (--disting-id)", notSimulated)
	})
}

func TestPortIsHeldOnlyWhileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		module, dir := rig.New(t, sim.Builtin()), t.TempDir()
		system := &computer{module: module}
		first, _ := start(t, system, dir)
		if system.inUse() {
			t.Error("the port was opened before any call")
		}
		first.ok("get_current_preset", `{}`)
		if time.Sleep(idle + time.Millisecond); system.inUse() {
			t.Error("the port was kept")
		}
		module.Requests()
		first.ok("get_current_preset", `{}`)
		if n := len(module.Requests()); n != 11 {
			t.Errorf("reading 4 slots again took %d messages, want a greeting, 2 and 2 a slot", n)
		}
		// Another process waits for the port, and shares the history.
		first.ok("set_parameter_value", setFrequency)
		second, _ := start(t, system, dir)
		second.ok("undo_edit", `{}`)
		first.ok("get_parameter_value", getFrequency, `{"data": {"value": 1000}}`)
	})
}

func TestBadFlags(t *testing.T) {
	for want, flags := range map[string]map[string]string{
		"--disting: ":    {"disting": "usb", "disting-id": "0"},
		"--disting-id: ": {"disting": "sim", "disting-id": "127"},
	} {
		if _, err := New(&runtime.Host{Flags: flags}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%v: got %v", flags, err)
		}
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestUnusableStateIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"version": 1, "simul`: "it is damaged", `{"version": 3, "history": 1}`: "newer Tenon"} {
		dir := t.TempDir()
		path := filepath.Join(dir, "disting", "simulator.json")
		writeFile(t, path, content)
		u, module := start(t, &computer{}, dir)
		u.fails("set_parameter_value", setFrequency, want, simulated)
		if finding := module.Check(t.Context())[1]; finding.OK || !strings.Contains(finding.Detail, path) || finding.Fix == "" {
			t.Errorf("doctor says %+v", finding)
		}
		if now, _ := os.ReadFile(path); string(now) != content {
			t.Errorf("the file became %s", now)
		}
	}
}

func TestEditThatCannotBeStoredIsNotMade(t *testing.T) {
	dir := t.TempDir()
	u, _ := start(t, &computer{}, dir)
	u.ok("set_parameter_value", setFrequency)
	lock := filepath.Join(dir, "disting", "simulator.json.lock")
	if err := errors.Join(os.Remove(lock), os.Symlink(lock, lock)); err != nil {
		t.Skip("no way to make the folder unwritable:", err)
	}
	u.fails("set_parameter_value", strings.Replace(setFrequency, "440", "880", 1), "nothing was changed")
	u.ok("get_parameter_value", getFrequency, `{"data": {"value": 440}}`)
}

func TestModuleNeedsNoDataDirectory(t *testing.T) {
	notADirectory := filepath.Join(t.TempDir(), "file")
	writeFile(t, notADirectory, "")
	synctest.Test(t, func(t *testing.T) {
		u, _ := start(t, &computer{module: rig.New(t, sim.Builtin())}, notADirectory)
		u.ok("set_parameter_value", setFrequency)
		u.ok("undo_edit", `{}`)
	})
}

// testdata/simulator-v1.json was written by the first release. Every later one must read it.
func TestStoredFormat(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join("testdata", "simulator-v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "disting", "simulator.json"), string(stored))
	u, _ := start(t, &computer{}, dir)
	u.ok("remove_algorithm", `{"slot_index": 0, "requestId": "kept"}`, `{"data": {"algorithm": {"name": "Oscillator"}}}`)
	u.ok("get_parameter_value", `{"slot_index": 1, "parameter_name": "Frequency"}`, `{"data": {"value": 440, "midi": {"cc": 74}}}`)
	u.ok("undo_edit", `{"steps": 3}`)
	u.ok("get_parameter_value", getFrequency, `{"data": {"value": 1000, "midi": null}}`)
	demo := u.ok("get_current_preset", `{"detail": "patch"}`)
	u.ok("manage_preset", `{"action": "load", "name": "Demo"}`)
	u.expect(u.ok("get_current_preset", `{"detail": "patch"}`), string(demo))
}

func TestBackupAndRestore(t *testing.T) {
	source, from := start(t, &computer{}, t.TempDir())
	for _, c := range []struct {
		tool, arguments string
		empty           bool
	}{{"get_parameter_value", getFrequency, true}, {"set_parameter_value", setFrequency, false}} {
		source.ok(c.tool, c.arguments)
		if empty, err := from.IsEmpty(t.Context()); empty != c.empty || err != nil {
			t.Errorf("after %s, empty is %t (%v)", c.tool, empty, err)
		}
	}
	var backup bytes.Buffer
	if err := from.Backup(t.Context(), &backup); err != nil {
		t.Fatal(err)
	}
	target, to := start(t, &computer{}, t.TempDir())
	restore := func(data string, replace bool, want string) {
		t.Helper()
		if err := to.Restore(t.Context(), strings.NewReader(data), replace, func() error { return nil }); !strings.Contains(fmt.Sprint(err), want) {
			t.Fatalf("got %v, want %s", err, want)
		}
	}
	target.ok("get_parameter_value", getFrequency, `{"data": {"value": 1000}}`)
	restore(backup.String(), false, "<nil>")
	target.ok("undo_edit", `{}`)
	restore(backup.String(), false, "already has data")
	restore(backup.String()[:100], true, "damaged")
	restore(`{"simulators": {"simulator/../../x.json": {"version": 1}}}`, true, "not one of its files")
	target.ok("get_parameter_value", getFrequency, `{"data": {"value": 1000}}`)
	restore(backup.String(), true, "<nil>")
	target.ok("get_parameter_value", getFrequency, `{"data": {"value": 440}}`)
}

func TestDoctor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		module := rig.New(t, sim.Builtin())
		for want, system := range map[string]*computer{
			"true none is connected, so calls go to the simulator": {},
			"true 2- disting NT answers, with firmware v1.19.0":    {module: module},
			"false cannot open 2- disting NT: it is busy":          {module: module, refusal: port.ErrBusy},
		} {
			_, toolset := start(t, system, t.TempDir())
			findings := toolset.Check(t.Context())
			if got := fmt.Sprintf("%t %s", findings[1].OK, findings[1].Detail); !strings.HasPrefix(got, want) || !strings.HasPrefix(findings[0].Detail, "Keyboard") {
				t.Errorf("got %+v, want %s", findings, want)
			}
		}
	})
}

func TestCatalogueFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "mine.json")
	u, _ := start(t, &computer{}, dir, "disting-catalogue", path)
	u.fails("get_current_preset", `{}`, "--disting-catalogue "+path)
	writeFile(t, path, strings.Repeat(" ", 17<<20))
	u.fails("get_current_preset", `{}`, "over the limit")
	writeFile(t, path, `{"algorithms": [{"guid": "gain", "name": "Gain", "parameters": [{"name": "Level", "max": 100, "unit": 4}]}]}`)
	u.ok("add_algorithm", `{"algorithm_name": "Gain"}`, simulated, `{"data": {"slot_index": 0, "parameter_names": ["Level"]}}`)
	builtin, _ := start(t, &computer{}, dir)
	builtin.ok("get_current_preset", `{}`, `{"preset_name": "Demo"}`)
}
