// Package shareddata finds the scheduling test data that is kept beside the repository.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Glob returns the paths that match a pattern in the data folder. Without any the
// test is skipped, or fails if TENON_TEST_REQUIRE is 1.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(source), "../../../../../shared/data/schedule", pattern))
	switch {
	case err != nil:
		t.Fatal(err)
	case len(paths) == 0 && os.Getenv("TENON_TEST_REQUIRE") == "1":
		t.Fatalf("../shared/data/schedule has no %s", pattern)
	case len(paths) == 0:
		t.Skipf("../shared/data/schedule has no %s", pattern)
	}
	return paths
}

// Read returns the content of one file, on the terms of [Glob].
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Glob(t, name)[0])
	if err != nil {
		t.Fatal(err)
	}
	return data
}
