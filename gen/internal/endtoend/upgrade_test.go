package endtoend

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestAProjectOfTheFirstReleaseRegeneratesAndPasses(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/first-release.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	for _, file := range archive.Files {
		p.write(file.Name, string(file.Data))
	}
	if out := p.tenongen("generate"); strings.Contains(out, "wrote") {
		t.Errorf("a hand-written file was missing: %s", out)
	}
	p.run("go", append(append([]string{"test"}, quickly...), "./cmd/...", "./handwritten/...")...)
}
