package scaffold

import (
	"strings"
	"testing"
)

func TestInitRefusesModulesThatCannotBuild(t *testing.T) {
	for modulePath, want := range map[string]string{
		"github.com/tenon/tenon": "Tenon's own module", "example.com/vendor/x": `"vendor"`, "time": "standard library",
	} {
		if _, err := Init(t.TempDir(), modulePath, Source{Version: "v0.1.0"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", modulePath, err)
		}
	}
}

func TestInitPutsMainWhereGoLooks(t *testing.T) {
	for modulePath, want := range map[string]string{"example.com/_x": "x", "example.com/testdata": "server", "example.com/a/v2": "a"} {
		changes, err := Init(t.TempDir(), modulePath, Source{Version: "v0.1.0"})
		if err != nil || changes.Write["cmd/"+want+"/main.go"] == nil {
			t.Errorf("%s: there is no cmd/%s (%v)", modulePath, want, err)
		}
	}
}
