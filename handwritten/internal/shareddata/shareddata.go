// Package shareddata finds the outside test data in ../shared/data, beside the
// repository. Names are relative to that folder, such as "universe/snapshot-small.json".
// Where the data is absent a test is skipped, or fails if TENON_TEST_REQUIRE is 1.
package shareddata

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// start is the test's own package folder, read before any test can leave it.
var start, _ = os.Getwd()

// Glob returns the absolute paths that match a pattern: at least one.
func Glob(tb testing.TB, pattern string) []string {
	tb.Helper()
	folder := filepath.Join(moduleRoot(), "..", "shared", "data")
	paths, err := fs.Glob(os.DirFS(folder), pattern)
	switch {
	case err != nil:
		tb.Fatal(err)
	case len(paths) == 0 && os.Getenv("TENON_TEST_REQUIRE") == "1":
		tb.Fatalf("%s has no %s", folder, pattern)
	case len(paths) == 0:
		tb.Skipf("%s has no %s", folder, pattern)
	}
	for i, path := range paths {
		paths[i] = filepath.Join(folder, path)
	}
	return paths
}

// Path returns the absolute path of one file or folder.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	return Glob(tb, filepath.ToSlash(filepath.Clean(name)))[0]
}

// Read returns the content of one file.
func Read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func moduleRoot() string {
	dir := start
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}
