package runtime_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheManualsCodeIsCompiled holds each Go block of the runtime's pages against the examples and tests.
func TestTheManualsCodeIsCompiled(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	own, _ := filepath.Glob("*_test.go")
	below, _ := filepath.Glob("*/*_test.go")
	compiled := squeeze(strings.Join(mapped(append(own, below...), read), "\n"))
	for _, page := range []string{"howto/mount.md", "howto/sign-in.md", "howto/observe.md", "reference/runtime.md"} {
		blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../docs/"+page), -1)
		if blocks == nil {
			t.Errorf("%s has no code", page)
		}
		for _, block := range blocks {
			// A blank line may stand for code that is left out.
			for part := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(compiled, squeeze(part)) {
					t.Errorf("%s has code that no example or test has:\n%s", page, part)
				}
			}
		}
	}
}
