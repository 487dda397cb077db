package disting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type toolCaller interface {
	CallTool(ctx context.Context, name string, arguments json.RawMessage) (runtime.Result, error)
}

// user calls tools and checks what comes back.
type user struct {
	testing.TB
	toolCaller
}

// result is the JSON of a success or a failure.
type result []byte

func (u user) call(tool, arguments string) result {
	u.Helper()
	out, err := u.CallTool(u.Context(), tool, json.RawMessage(arguments))
	if failure, ok := errors.AsType[*runtime.ToolError](err); ok {
		return result(failure.Structured)
	} else if err != nil {
		u.Fatalf("%s %s: %v", tool, arguments, err)
	}
	if out.Structured == nil {
		return result(out.Content[0].(runtime.Text))
	}
	return result(out.Structured)
}

// ok expects a success that matches each pattern.
func (u user) ok(tool, arguments string, patterns ...string) result {
	u.Helper()
	got := u.call(tool, arguments)
	u.expect(got, append(patterns, `{"success": true}`)...)
	return got
}

// fails expects a failure whose error contains text.
func (u user) fails(tool, arguments, text string, patterns ...string) {
	u.Helper()
	quoted, _ := json.Marshal("…" + text)
	u.expect(u.call(tool, arguments), append(patterns, `{"success": false, "error": `+string(quoted)+`}`)...)
}

func (u user) expect(got result, patterns ...string) {
	u.Helper()
	for _, pattern := range patterns {
		if !matches(decode[any](u, got), decode[any](u, []byte(pattern))) {
			u.Fatalf("got %.3000s\nwant %s", got, pattern)
		}
	}
}

func decode[T any](tb testing.TB, data []byte) (value T) {
	tb.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		tb.Fatalf("%s: %v", data, err)
	}
	return value
}

// matches compares JSON with a pattern. An object may have more properties, and null
// means absent. A string that starts with … need only be contained, and a list that ends with "…" may go on.
func matches(got, pattern any) bool {
	switch want := pattern.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && matches(object[name], value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		if n := len(want) - 1; n >= 0 && want[n] == "…" {
			want, list = want[:n], list[:min(n, len(list))]
		}
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && matches(list[i], want[i])
		}
		return ok
	case string:
		if part, loose := strings.CutPrefix(want, "…"); loose {
			s, _ := got.(string)
			return strings.Contains(s, part)
		}
	}
	return reflect.DeepEqual(got, pattern)
}

// play runs a script from testdata. "> tool arguments" is a call. After it, "! text"
// expects a failure that contains the text, and otherwise a success; "= pattern" is matched.
func (u user) play(name string, always ...string) {
	u.Helper()
	script, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		u.Fatal(err)
	}
	for _, step := range strings.Split("\n"+string(script), "\n> ")[1:] {
		lines := strings.Split(step, "\n")
		tool, arguments, _ := strings.Cut(lines[0], " ")
		patterns, failure := append([]string{}, always...), ""
		for _, line := range lines[1:] {
			if pattern, ok := strings.CutPrefix(line, "= "); ok {
				patterns = append(patterns, pattern)
			} else if text, ok := strings.CutPrefix(line, "! "); ok {
				failure = text
			}
		}
		if failure != "" {
			u.fails(tool, arguments, failure, patterns...)
		} else {
			u.ok(tool, arguments, patterns...)
		}
	}
}

// direct calls a module's tools with no server in between, so that a test can run on a fake clock.
type direct struct{ runtime.Module }

func (d direct) CallTool(ctx context.Context, name string, arguments json.RawMessage) (result runtime.Result, err error) {
	call, err := d.Table.Tools[name](arguments, codec.Options{})
	if err == nil {
		result, err = call.Run(ctx)
	}
	if err == nil {
		return result, nil
	}
	shaped, encodeErr := d.Table.Fail(ctx, runtime.Failure{Tool: name, Arguments: arguments, Message: err.Error(), Err: err})
	return result, errors.Join(&runtime.ToolError{Structured: shaped}, encodeErr)
}

// computer is a system whose USB socket may hold a module.
type computer struct {
	port.Native
	mu      sync.Mutex
	module  *rig.Rig
	refusal error
	opened  int
}

func (c *computer) plug(module *rig.Rig, refusal error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.module, c.refusal = module, refusal
}

func (c *computer) ListMIDI() ([]port.MIDI, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.module == nil {
		return []port.MIDI{{Name: "Keyboard"}}, nil
	}
	return []port.MIDI{{Name: "Keyboard"}, {Name: "2- disting NT"}}, nil
}

func (c *computer) OpenMIDI(m port.MIDI) (io.ReadWriteCloser, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !m.IsDisting() {
		return nil, fmt.Errorf("opened %s", m)
	} else if c.refusal != nil {
		return nil, c.refusal
	}
	c.opened++
	return socket{c.module.Connect(), c}, nil
}

func (c *computer) inUse() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.opened > 0
}

type socket struct {
	io.ReadWriteCloser
	computer *computer
}

func (s socket) Close() error {
	s.computer.mu.Lock()
	s.computer.opened--
	s.computer.mu.Unlock()
	return s.ReadWriteCloser.Close()
}

// start makes the toolset on a computer. Flags are pairs of name and value.
func start(tb testing.TB, system port.System, dataDir string, flags ...string) (user, runtime.Module) {
	tb.Helper()
	host := &runtime.Host{DataDir: dataDir, Logger: slog.New(slog.DiscardHandler), Flags: map[string]string{"disting": "auto", "disting-id": "0"}}
	for i := 0; i < len(flags); i += 2 {
		host.Flags[flags[i]] = flags[i+1]
	}
	module, err := newModule(host, system)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := module.Close(); err != nil {
			tb.Error(err)
		}
	})
	return user{tb, direct{module}}, module
}

// onModule runs a test against a module on USB, on a fake clock.
func onModule(t *testing.T, catalogue *sim.Catalogue, test func(user, *rig.Rig)) {
	synctest.Test(t, func(t *testing.T) {
		module := rig.New(t, catalogue)
		u, _ := start(t, &computer{module: module}, t.TempDir())
		test(u, module)
	})
}

func deviceCatalogue(tb testing.TB) *sim.Catalogue {
	tb.Helper()
	data := shareddata.Read(tb, "disting/algorithms.json")
	catalogue, err := sim.ParseCatalogue(data)
	if err != nil {
		tb.Fatal(err)
	}
	return catalogue
}

// store puts a file on a module's card, as a card reader would.
func store(module *rig.Rig, name, content string) {
	for at := 1; at < len(name); at++ {
		if name[at] == '/' {
			module.Card(sysex.CardRequest{Action: sysex.MakeFolder, Path: name[:at]})
		}
	}
	module.Card(sysex.CardRequest{Action: sysex.WriteFile, Path: name, Create: true, Data: []byte(content)})
}

// contents returns every file of a module's card, by path.
func contents(module *rig.Rig) map[string]string {
	all := map[string]string{}
	for folders := []string{"/"}; len(folders) > 0; folders = folders[1:] {
		for _, entry := range module.Card(sysex.CardRequest{Action: sysex.ListFolder, Path: folders[0]}).Entries {
			if name := path.Join(folders[0], entry.Name); entry.Folder {
				folders = append(folders, name)
			} else {
				all[name] = string(module.Card(sysex.CardRequest{Action: sysex.ReadFile, Path: name}).Data)
			}
		}
	}
	return all
}
