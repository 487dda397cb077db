// Package endtoend runs tenongen on whole projects, compiles them, and calls the servers that come out.
package endtoend

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tenon/tenon/gen/internal/cli"
)

const module = "example.com/try"

type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project { return newProjectAs(t, module) }

func newProjectAs(t *testing.T, module string) project {
	if testing.Short() {
		t.Skip("compiles a project")
	}
	p := project{t, t.TempDir()}
	p.tenongen("init", p.dir, "--module", module, "--tenon", "../../..")
	return p
}

func sharedData(t *testing.T, name string) string {
	dir, _ := filepath.Abs(filepath.Join("../../../../shared/data", name))
	if _, err := os.Stat(dir); err != nil && os.Getenv("TENON_TEST_REQUIRE") == "" {
		t.Skipf("../shared/data/%s is absent", name)
	} else if err != nil {
		t.Fatal(err)
	}
	return dir
}

func (p project) tenongen(args ...string) string {
	p.Helper()
	var out bytes.Buffer
	if code := cli.Run(p.Context(), append([]string{"-C", p.dir}, args...), &out, &out); code != 0 {
		p.Fatalf("tenongen %v: exit %d\n%.6000s", args, code, &out)
	}
	return out.String()
}

func (p project) write(name, text string) {
	p.Helper()
	file := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p project) run(program string, args ...string) string {
	p.Helper()
	command := exec.CommandContext(p.Context(), program, args...)
	command.Dir, command.Env = p.dir, append(os.Environ(), "GOWORK=off")
	out, err := command.CombinedOutput()
	if err != nil {
		p.Fatalf("%s %v: %v\n%.6000s", program, args, err, out)
	}
	return string(out)
}

// quickly compiles the project's own packages without optimizing, which halves the time.
var quickly = []string{"-gcflags=" + module + "/...=-N -l -dwarf=false", "-ldflags=-w"}

func (p project) build() string {
	p.Helper()
	binary := filepath.Join(p.dir, "bin", "try.exe")
	p.run("go", append(append([]string{"build"}, quickly...), "-o", binary, "./cmd/try")...)
	return binary
}
