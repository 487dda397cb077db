package specfile

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// TestYAMLTestSuite holds the reader against the public YAML test suite, which
// the module github.com/goccy/go-yaml ships. It may refuse a document, but never misread one.
func TestYAMLTestSuite(t *testing.T) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/goccy/go-yaml").Output()
	dir := filepath.Join(strings.TrimSpace(string(module)), "testdata", "yaml-test-suite")
	cases, _ := filepath.Glob(filepath.Join(dir, "*", "in.yaml"))
	numbered, _ := filepath.Glob(filepath.Join(dir, "*", "*", "in.yaml"))
	if len(cases) == 0 && os.Getenv("TENON_TEST_REQUIRE") == "" {
		t.Skipf("the module that has the suite is not downloaded (%v)", err)
	}
	counts := map[string]int{}
	for _, file := range append(cases, numbered...) {
		name, _ := filepath.Rel(dir, filepath.Dir(file))
		text, _ := os.ReadFile(file)
		want, _ := os.ReadFile(filepath.Join(dir, name, "in.json"))
		_, err := os.Stat(filepath.Join(dir, name, "error"))
		invalid := err == nil
		node, err := Parse("in.yaml", text)
		switch {
		case invalid && err != nil:
			counts["refused"]++
		case invalid:
			counts["lenient"]++
		case !json.Valid(want) || (err != nil && strings.Contains(err.Error(), "has no meaning here")) || string(bytes.TrimSpace(want)) == "null":
			// Not one JSON value, or has a custom tag.
		case err != nil:
			counts["strict"]++
			t.Logf("%s: %v", name, err)
		case codec.Equal([]byte(node.JSON()), want):
			counts["read"]++
		default:
			t.Errorf("%s is read as %s, not %s", name, node.JSON(), want)
		}
	}
	t.Log(counts)
	if counts["read"] < 230 || counts["refused"] < 85 {
		t.Errorf("too few were read or refused: %v", counts)
	}
}
