package disting

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"github.com/tenon/tenon/gen/runtime"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

func TestBatchLimit(t *testing.T) {
	batch := func(count int, label string) string {
		entry := fmt.Sprintf(`,{"parameter_name": "Input", "value": %q}`, label)
		return `{"slot_index": 2, "parameters": [` + strings.Repeat(entry, count)[1:] + `]}`
	}
	onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) {
		u.fails("set_multiple_parameters", batch(257, "Aux 9"), "256")
		for _, count := range []int{1, 60, 120, 180, 256} {
			for _, label := range []string{"Aux 9", "Aux 99"} {
				got := u.call("set_multiple_parameters", batch(count, label))
				if n := len(decode[struct{ Data struct{ Results []any } }](u, got).Data.Results); n != count || len(got) > runtime.ResultBudget {
					u.Errorf("%d results for %d entries, in %d bytes", n, count, len(got))
				}
			}
		}
	})
}

func TestOldEditsAndRequestsAreForgotten(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		const rename = `{"action": "rename", "name": "P%d", "requestId": "r%[1]d"}`
		for n := range api.LimitRequestIDs + 1 {
			u.ok("manage_preset", fmt.Sprintf(rename, n))
		}
		u.ok("undo_edit", fmt.Sprintf(`{"steps": %d}`, api.LimitUndoEdits), `{"data": {"remaining": 0}}`)
		u.ok("get_current_preset", `{"detail": "summary"}`, fmt.Sprintf(`{"preset_name": "P%d"}`, api.LimitRequestIDs-api.LimitUndoEdits))
		module.Requests()
		u.ok("manage_preset", fmt.Sprintf(rename, 1))
		u.ok("manage_preset", fmt.Sprintf(rename, 0))
		expectCommands(u, module, &sysex.NamePreset{Name: "P0"})
	})
}

func TestFullPreset(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		for range api.LimitSlots - 5 {
			module.Panel(&sysex.Add{GUID: "vca "})
		}
		u.ok("add_algorithm", `{"algorithm_name": "VCA"}`)
		u.fails("add_algorithm", `{"algorithm_name": "VCA"}`, "limit of 40 slots")
	})
}

func TestTextsAreTakenUpToTheirLimits(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.Panel(&sysex.Add{GUID: "note"})
		for _, c := range []struct {
			tool, arguments string
			limit           int
		}{
			{"manage_preset", `{"action": "rename", "name": %q}`, api.LimitPresetName},
			{"manage_preset", `{"action": "save", "name": %q}`, api.LimitPresetName},
			{"manage_preset", `{"action": "rename", "slot_index": 0, "name": %q}`, api.LimitSlotName},
			{"set_parameter_value", `{"slot_index": 4, "parameter_number": 1, "value": %q}`, api.LimitParameterText},
			{"manage_preset", `{"action": "new", "name": %q}`, api.LimitPresetName},
		} {
			module.Requests()
			u.fails(c.tool, fmt.Sprintf(c.arguments, strings.Repeat("x", c.limit+1)), fmt.Sprint("the limit is ", c.limit))
			expectCommands(u, module)
			u.ok(c.tool, fmt.Sprintf(c.arguments, strings.Repeat("x", c.limit)))
		}
	})
}

// failsAfter expects a failure that takes that long on the fake clock, or up to half a second more.
func (u user) failsAfter(wait time.Duration, tool, arguments, text string) {
	u.Helper()
	start := time.Now()
	u.fails(tool, arguments, text)
	if took := time.Since(start); took < wait || took > wait+time.Second/2 {
		u.Errorf("%s %s failed after %v, want %v", tool, arguments, took, wait)
	}
}

func TestWaitingForACommandEnds(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(losing(99, rig.Changes))
		module.SetEjected(true) // so that no copy is kept
		u.failsAfter(10*time.Second, "add_algorithm", `{"algorithm_name": "VCA"}`, "did not add")
		u.failsAfter(5*time.Second, "remove_algorithm", `{"slot_index": 0}`, "did not remove")
		u.failsAfter(5*time.Second, "move_algorithm", `{"slot_index": 0, "to_slot_index": 1}`, "did not move")
		u.failsAfter(5*time.Second, "manage_preset", `{"action": "new"}`, "did not start")
		module.SetEjected(false)
		u.failsAfter(10*time.Second, "manage_preset", `{"action": "load", "name": "Demo", "append": true}`, "did not load")
		if sent := len(module.Commands()); sent != 5 {
			u.Errorf("five calls sent %d commands", sent)
		}
	})
}

func TestWaitingForAnotherProcessEnds(t *testing.T) {
	for target, wait := range map[string]time.Duration{"auto": 15 * time.Second, "sim": 30 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			u, _ := start(t, &computer{module: rig.New(t, sim.Builtin())}, dir, "disting", target)
			u.ok("get_parameter_value", getFrequency)
			time.Sleep(idle + time.Millisecond)
			locks, _ := filepath.Glob(filepath.Join(dir, "disting", "*.lock"))
			other := flock.New(locks[0])
			if locked, err := other.TryLock(); !locked {
				t.Fatal("the lock was kept", err)
			}
			u.failsAfter(wait, "get_parameter_value", getFrequency, fmt.Sprint("another tenon process is using it, and has been for ", wait))
			if err := other.Close(); err != nil {
				t.Fatal(err)
			}
			u.ok("get_parameter_value", getFrequency)
		})
	}
}
