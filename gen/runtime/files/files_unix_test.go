//go:build unix

package files_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
)

type order struct {
	Do, Path        string
	Overwrite, Fail bool
}

func (o order) run(ctx context.Context) (string, error) {
	var failure error
	if o.Fail {
		failure = io.ErrUnexpectedEOF
	}
	switch o.Do {
	case "read":
		data, err := files.Read(ctx, o.Path, 512)
		return string(data), err
	case "read inner":
		dir, err := files.OpenDir(ctx, filepath.Dir(o.Path))
		if err != nil {
			return "", err
		}
		defer dir.Close()
		data, err := fs.ReadFile(dir, filepath.Base(o.Path))
		return string(data), err
	case "export":
		opts := files.DirOptions{Overwrite: o.Overwrite, Owns: func(name string) bool { return strings.HasSuffix(name, ".json") }}
		return files.WriteDir(ctx, o.Path, opts, func(root *os.Root) error {
			if err := root.WriteFile("new.json", []byte("new"), 0o644); err != nil {
				return err
			}
			return failure
		})
	}
	return files.Write(ctx, o.Path, files.WriteOptions{Extensions: []string{".csv"}, Overwrite: o.Overwrite}, func(w io.Writer) error {
		_, _ = io.WriteString(w, "new")
		return failure
	})
}

var server = runtime.Server{
	Catalog: &catalog.Server{Name: "box", Version: "1", Toolsets: []*catalog.Toolset{{
		Name: "box", Tools: []catalog.Tool{{Name: "file", InputSchema: `{"type":"object","properties":{}}`}},
	}}},
	Modules: map[string]runtime.Constructor{"box": func(*runtime.Host) (runtime.Module, error) {
		tool := func(arguments []byte, _ codec.Options) (runtime.Call[runtime.Result], error) {
			var o order
			err := json.Unmarshal(arguments, &o)
			return runtime.Call[runtime.Result]{Run: func(ctx context.Context) (runtime.Result, error) {
				text, err := o.run(ctx)
				return runtime.Result{Content: []runtime.Content{runtime.Text("ok " + text)}}, err
			}}, err
		}
		return runtime.Module{Table: runtime.Table{Tools: map[string]runtime.Tool{"file": tool}}}, nil
	}},
}

// newHome makes a home folder, with the folder work in it.
func newHome(t *testing.T) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"secret.csv", "work/plan.csv", "work/notes.txt", "work/.git/x.csv", "work/store/tenon.db", "work/out/old.json", "work/mine/thesis.doc", "other/a.csv", "workshop/a.csv"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(home, name), []byte("old "+name), 0o644))
	}
	must(t, os.WriteFile(filepath.Join(home, "work/big.csv"), make([]byte, 513), 0o644))
	for link, target := range map[string]string{
		"up": "..", "leak.csv": "../secret.csv", "dangling.csv": home + "/made.csv", "git": ".git", "db": "store",
		"notes.csv": "notes.txt", "alias.csv": home + "/work/plan.csv", "loop.csv": "loop.csv",
	} {
		must(t, os.Symlink(target, filepath.Join(home, "work", link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(home, "work/pipe.csv"), 0o644))
	return home
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, home string) string {
	var all strings.Builder
	must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if all.WriteString(path); err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			all.Write(data)
		}
		return err
	}))
	return all.String()
}

type client struct {
	env, args, roots []string
	version          string
}

// serve returns a function that calls a server on stdio.
func (c client) serve(t *testing.T, home string) func(order) string {
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	done := make(chan int)
	go func() {
		done <- runtime.Run(context.Background(), server, runtime.Process{
			Args: append([]string{"serve", "--data", home + "/work/store"}, c.args...), Stdin: stdin, Stdout: stdout, Stderr: io.Discard,
			Getenv: func(name string) string {
				return map[string]string{"HOME": home, "BOX_ALLOW_DIR": strings.Join(c.env, ":")}[name]
			},
		})
	}()
	sdk := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	for _, root := range c.roots {
		sdk.AddRoots(&mcp.Root{URI: root})
	}
	session, err := sdk.Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, &mcp.ClientSessionOptions{ProtocolVersion: c.version})
	must(t, err)
	t.Cleanup(func() { session.Close(); <-done })
	return func(o order) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "file", Arguments: o})
		must(t, err)
		// Only what a handler or the file system did wrong is left without a code, for the operator's log.
		if failure, _ := result.Meta["tenon/failure"].(map[string]any); result.IsError && failure["code"] == nil && !o.Fail && o.Do != "read inner" {
			t.Errorf("%+v failed with no code", o)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
}

func TestARefusedPathChangesNothing(t *testing.T) {
	home := newHome(t)
	t.Chdir(home + "/work")
	call, before := client{}.serve(t, home), contents(t, home)
	outside := "outside the allowed folders (" + home + "/work)"
	for o, want := range map[order]string{
		{Do: "read", Path: "../secret.csv"}:               outside,
		{Do: "read", Path: "../absent.csv"}:               outside,
		{Do: "read", Path: "~/secret.csv"}:                "--allow-dir",
		{Do: "read", Path: home + "/workshop/a.csv"}:      outside,
		{Do: "read", Path: "leak.csv"}:                    outside,
		{Do: "read", Path: "up/secret.csv"}:               outside,
		{Do: "read", Path: "loop.csv"}:                    outside,
		{Do: "read", Path: "pipe.csv"}:                    "not a regular file",
		{Do: "read", Path: "db/tenon.db"}:                 "own database",
		{Do: "read", Path: "out"}:                         "it is a folder",
		{Do: "read", Path: "big.csv"}:                     "over the limit of 512 B",
		{Do: "read", Path: "absent.csv"}:                  "no such file",
		{Do: "read inner", Path: "./leak.csv"}:            "escapes",
		{Do: "read inner", Path: "./pipe.csv"}:            "not a regular file",
		{Path: "leak.csv", Overwrite: true}:               outside,
		{Path: "dangling.csv"}:                            outside,
		{Path: ".hidden.csv"}:                             "starts with a dot",
		{Path: ".git/y.csv"}:                              "starts with a dot",
		{Path: "git/x.csv", Overwrite: true}:              "starts with a dot",
		{Path: "store/a.csv"}:                             "data folder",
		{Path: "db/a.csv"}:                                "data folder",
		{Path: "notes.txt", Overwrite: true}:              "end the name with .csv",
		{Path: "notes.csv", Overwrite: true}:              "end the name with .csv",
		{Path: "pipe.csv", Overwrite: true}:               "not a regular file",
		{Path: "plan.csv"}:                                "pass overwrite: true",
		{Path: "new/plan.csv"}:                            "does not exist",
		{Path: "plan.csv", Overwrite: true, Fail: true}:   "unexpected EOF",
		{Do: "export", Path: "out"}:                       "pass overwrite: true",
		{Do: "export", Path: "mine", Overwrite: true}:     "holds thesis.doc",
		{Do: "export", Path: ".", Overwrite: true}:        "which the server uses",
		{Do: "export", Path: "plan.csv", Overwrite: true}: "not a folder",
		{"export", "out", true, true}:                     "unexpected EOF",
	} {
		if got := call(o); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q in it", o, got, want)
		}
	}
	if after := contents(t, home); after != before {
		t.Errorf("files changed:\n%s\n%s", before, after)
	}
}

func TestAnAllowedPathIsWrittenWhole(t *testing.T) {
	home := newHome(t)
	t.Chdir(home + "/work")
	call := client{}.serve(t, home)
	for _, step := range []struct {
		order
		want string
	}{
		{order{Path: "NEW.CSV"}, "ok " + home + "/work/NEW.CSV"},
		{order{Path: "alias.csv", Overwrite: true}, "ok " + home + "/work/alias.csv"},
		{order{Do: "read", Path: "~/work/out/../plan.csv"}, "ok new"},
		{order{Do: "export", Path: "out", Overwrite: true}, "ok " + home + "/work/out"},
		{order{Do: "read inner", Path: "out/new.json"}, "ok new"},
		{order{Do: "read inner", Path: "out/old.json"}, "open old.json: no such file or directory"},
	} {
		if got := call(step.order); got != step.want {
			t.Errorf("%+v: got %q, want %q", step.order, got, step.want)
		}
	}
	if all := contents(t, home); strings.Contains(all, "staged") {
		t.Errorf("something was left behind: %s", all)
	}
}

func TestWhichFoldersAreAllowed(t *testing.T) {
	home := newHome(t)
	read := order{Do: "read", Path: "a.csv"}
	for _, working := range []string{home, filepath.Dir(home), "/"} {
		t.Chdir(working)
		if got := (client{}).serve(t, home)(order{Do: "read", Path: home + "/secret.csv"}); !strings.Contains(got, "no folder is allowed") {
			t.Errorf("in %s: %s", working, got)
		}
	}
	for _, c := range []client{
		{args: []string{"--allow-dir", "~/other", "--allow-dir", home + "/workshop"}},
		{env: []string{home + "/other", home + "/workshop"}},
		{roots: []string{"file://" + home + "/%6fther", "file://" + home + "/workshop"}},
		{roots: []string{"file://" + home + "/workshop"}, args: []string{"--allow-dir", "~/other"}, version: "2025-11-25"},
	} {
		call := c.serve(t, home)
		got := fmt.Sprintln(call(read), call(order{Do: "read", Path: home + "/workshop/a.csv"}), call(order{Do: "read", Path: "~/secret.csv"}))
		if !strings.HasPrefix(got, "ok old other/a.csv ok old workshop/a.csv") || !strings.Contains(got, "("+home+"/other, "+home+"/workshop)") {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestThePersonsOwnCommandTakesAnyPathButTheStores(t *testing.T) {
	home := newHome(t)
	for path, want := range map[string]int{"/.plan": 0, "/work/leak.csv": 0, "/work/store/plan.csv": 0, "/work/store/tenon.db": 1} {
		arguments, _ := json.Marshal(order{Path: home + path, Overwrite: true})
		code := runtime.Run(t.Context(), server, runtime.Process{
			Args: []string{"call", "file", string(arguments), "--data", home + "/work/store"}, Getenv: func(string) string { return "" },
			Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
		})
		if data, _ := os.ReadFile(home + path); code != want || (string(data) == "new") != (want == 0) {
			t.Errorf("%s: exit code %d, and it holds %q", path, code, data)
		}
	}
}
