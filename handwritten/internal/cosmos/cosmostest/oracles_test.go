package cosmostest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEditorDoesWhatTheRealOneDid(t *testing.T) {
	// The defects of commands that the server accepts, and so may send to an editor.
	modelled := []string{"D5", "D6", "D7", "D10", "D11"}
	for _, c := range Cases(t) {
		if len(c.Defects) > 0 && !slices.Contains(modelled, c.Defects[0]) {
			continue
		}
		editor := As[Editor](t, c.Initial)
		for i, command := range c.Commands {
			if c.Outcomes[i] == "applied" {
				editor.Apply(As[Object](t, command))
			}
		}
		if diff := cmp.Diff(c.Final, Object(editor)); diff != "" {
			t.Errorf("%s (-real +model):\n%s", c.Name, diff)
		}
		if err := Invariants(c.Final); (err != nil) != (len(c.Defects) > 0) {
			t.Errorf("%s has the defects %v, but Invariants gave %v", c.Name, c.Defects, err)
		}
	}
}
