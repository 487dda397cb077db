package runtimetest

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"testing"
)

// Build compiles a main package, named by its import path, and returns the
// binary, which lasts as long as t. Linking takes a second or more, so build
// once and use subtests. If the environment variable TENON_TEST_BIN names a
// folder that holds a program of the same name, Build returns that instead.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	name := path.Base(pkg)
	if name == "." {
		name = "server"
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if dir := os.Getenv("TENON_TEST_BIN"); dir != "" {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	binary := filepath.Join(t.TempDir(), name)
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, output)
	}
	return binary
}
