package rig

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Data returns the path of a file of outside test data, which lives beside the
// repository. Where it is absent the test is skipped, unless TENON_TEST_REQUIRE is 1.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "..", "..", "..", "..", "..", "shared", "data", "disting", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("TENON_TEST_REQUIRE") == "1" {
			tb.Fatal(err)
		}
		tb.Skipf("no outside test data: %v", err)
	}
	return path
}
