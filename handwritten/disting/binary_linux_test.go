package disting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

type binary string

func TestBinary(t *testing.T) {
	tenon := binary(runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"))
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
	for _, script := range scripts {
		run("simulator/"+script, func(t *testing.T) {
			user{t, tenon.serve(t, "--disting", "sim")}.play(script, simulated)
		})
	}
	for name, fault := range map[string]rig.Fault{
		"lost and late": unreliable(1, 60), "split": split, "interleaved": interleaved, "garbled": garbled(),
	} {
		run("serial/"+name, func(t *testing.T) { tenon.patchesThrough(t, "serial:", fault) })
	}
	run("raw MIDI", func(t *testing.T) { tenon.patchesThrough(t, "midi:", interleaved) })
	run("files", tenon.managesFiles)
	run("restores without a path", tenon.restoresWithoutPath)
	run("edited presets", tenon.loadsEditedPresets)
	run("failed dry run", tenon.rehearsesFailure)
	run("backup", tenon.backsUpWhatChanged)
	run("real presets", tenon.carriesRealPresets)
	run("pack", tenon.sharesAPack)
	run("transfer limits", tenon.keepsToTransferLimits)
	run("unplugging", tenon.reconnects)
	run("idle", tenon.releasesThePort)
	run("separate calls", tenon.callsAreOneSession)
	run("shared data", tenon.sharesTheSimulator)
	run("kill", tenon.survivesKill)
}

func (b binary) serve(t *testing.T, flags ...string) *runtimetest.Session {
	return runtimetest.Spawn(t, string(b), append(flags, "--toolsets", "disting")...)
}

// split sends each reply in pieces that end anywhere.
func split(_ sysex.Request, deliver func() []byte) [][]byte {
	return slices.Collect(slices.Chunk(deliver(), 5))
}

// interleaved surrounds each reply with what else a MIDI cable carries, the request's own echo included.
func interleaved(request sysex.Request, deliver func() []byte) [][]byte {
	echo, _ := sysex.Encode(0, request)
	writes := [][]byte{echo.Bytes(), {0x90, 0x3C, 0x64, 0x3E, 0x64}, {0xF0, 0x7E, 0x00, 0x06, 0x01, 0xF7}}
	reply := deliver()
	if reply == nil {
		return writes
	}
	otherModule := slices.Clone(reply)
	otherModule[5], otherModule[len(reply)-2] = 9, 0x7F
	return append(writes, otherModule, reply[:7], slices.Insert(reply, len(reply)/2, 0xF8, 0xFE), []byte{0xB0, 0x15, 0x40})
}

// garbled breaks every fiftieth reply to a query with a note in the middle.
func garbled() rig.Fault {
	n := 0
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		reply := deliver()
		if n++; n%50 == 0 && reply != nil && is[*sysex.Query](request) {
			reply[len(reply)/2] = 0x90
		}
		return [][]byte{reply}
	}
}

func (b binary) patchesThrough(t *testing.T, kind string, fault rig.Fault) {
	module := rig.New(t, sim.Builtin()).Terminal()
	module.SetFault(fault)
	user{t, b.serve(t, "--disting", kind+module.Path)}.play("patch", notSimulated)
	var mapping sysex.Mapping
	module.Peek(sysex.Query{Op: sysex.AskMapping, Slot: 1, Number: 1}, &mapping)
	if lfoOutput := module.Raw(0, 8); mapping.CV != (sysex.CV{Bus: lfoOutput, Volts: 5, Delta: 800}) {
		t.Errorf("the LFO writes bus %d, and the filter's frequency has %+v", lfoOutput, mapping.CV)
	}
	slotCommands := slices.DeleteFunc(module.Commands(), func(r sysex.Request) bool { return !is[*sysex.Add](r) && !is[*sysex.Move](r) })
	if len(slotCommands) != 3 {
		t.Errorf("two adds and a move took %d commands", len(slotCommands))
	}
}

func (b binary) reconnects(t *testing.T) {
	plain := rig.New(t, sim.Builtin())
	plain.ID = 7
	module := plain.Terminal()
	u := user{t, b.serve(t, "--disting", "serial:"+module.Path+"@38400", "--disting-id", "7")}
	writes := 0
	module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
		if is[*sysex.SetValue](request) {
			if writes++; writes == 2 {
				module.Pull()
			}
		}
		return [][]byte{deliver()}
	})
	u.fails("set_multiple_parameters", threeWrites, "the next call reconnects",
		`{"data": {"results": [{"status": "applied"}, {"status": "unconfirmed"}, {"status": "not_sent"}]}}`)
	module.Unplug()
	u.fails("get_parameter_value", getFrequency, "there is no such port", notSimulated)
	module.Plug()
	u.ok("get_parameter_value", getFrequency, `{"data": {"value": 440}}`)
}

func (b binary) releasesThePort(t *testing.T) {
	module := rig.New(t, sim.Builtin()).Terminal()
	server := b.serve(t, "--disting", "serial:"+module.Path)
	holdsPort := func() bool {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", server.PID()))
		if len(descriptors) == 0 {
			t.Fatal("cannot see the server's files")
		}
		return slices.ContainsFunc(descriptors, func(fd string) bool {
			target, _ := os.Readlink(fd)
			return target == module.Device()
		})
	}
	if holdsPort() {
		t.Error("the port was opened before any call")
	}
	user{t, server}.ok("set_parameter_value", setFrequency)
	for deadline := time.Now().Add(time.Minute); holdsPort(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the port was never released")
		}
	}
	user{t, server}.ok("undo_edit", `{}`)
}

// commandLine calls each tool in a process of its own.
type commandLine struct {
	binary
	flags []string
}

func (c commandLine) CallTool(ctx context.Context, name string, arguments json.RawMessage) (runtime.Result, error) {
	out, err := exec.CommandContext(ctx, string(c.binary), append([]string{"call", name, string(arguments)}, c.flags...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		err = &runtime.ToolError{Structured: out}
	}
	return runtime.Result{Structured: out}, err
}

func (b binary) callsAreOneSession(t *testing.T) {
	for _, target := range []string{"sim", "serial:" + rig.New(t, sim.Builtin()).Terminal().Path} {
		u := user{t, commandLine{b, []string{"--disting", target, "--data", t.TempDir()}}}
		u.ok("set_parameter_value", `{"slot_index": "2", "parameter_number": "1", "value": "440"}`)
		for range 2 {
			u.ok("remove_algorithm", `{"slot_index": 2, "requestId": "once"}`, `{"data": {"slot_count": 3}}`)
		}
		u.ok("undo_edit", `{}`)
		u.ok("get_parameter_value", getFrequency, `{"data": {"value": 440}}`)
		u.ok("undo_edit", `{}`)
		u.fails("undo_edit", `{}`, "nothing to undo")
	}
}

func (b binary) sharesTheSimulator(t *testing.T) {
	dir := t.TempDir()
	var adders sync.WaitGroup
	for range 3 {
		server := b.serve(t, "--disting", "sim", "--data", dir)
		adders.Go(func() {
			for range 8 {
				if _, err := server.CallTool(t.Context(), "add_algorithm", json.RawMessage(`{"algorithm_name": "VCA"}`)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	adders.Wait()
	u := user{t, b.serve(t, "--disting", "sim", "--data", dir)}
	u.ok("get_current_preset", `{"detail": "summary"}`, `{"slot_count": 28}`)
	u.ok("undo_edit", `{"steps": 24}`, `{"data": {"remaining": 0}}`)
}

// survivesKill kills a server with writes queued. What it acknowledged stands, and no batch is half there.
func (b binary) survivesKill(t *testing.T) {
	const queued = 40
	batch := `{"slot_index": 2, "parameters": [{"parameter_name": "Drive", "value": %d}, {"parameter_name": "Resonance", "value": %[1]d}]}`
	for _, acknowledged := range []int{1, 7, 20} {
		server := b.serve(t, "--disting", "sim")
		for value := 1; value <= queued; value++ {
			server.Send(fmt.Sprintf(`{"jsonrpc": "2.0", "id": "w%d", "method": "tools/call", "params": {"name": "set_multiple_parameters", "arguments": %s}}`,
				value, fmt.Sprintf(batch, value)))
		}
		for range acknowledged {
			server.Next()
		}
		server.Kill()
		u := user{t, b.serve(t, "--disting", "sim", "--data", server.DataDir)}
		drive := decode[struct{ Data struct{ Value int } }](t, u.ok("get_parameter_value", `{"slot_index": 2, "parameter_name": "Drive"}`)).Data.Value
		if drive < acknowledged {
			t.Errorf("%d writes were acknowledged, and %d kept", acknowledged, drive)
		}
		u.ok("get_parameter_value", `{"slot_index": 2, "parameter_name": "Resonance"}`, fmt.Sprintf(`{"data": {"value": %d}}`, drive))
		u.ok("undo_edit", `{}`, fmt.Sprintf(`{"data": {"remaining": %d}}`, drive-1))
	}
}
