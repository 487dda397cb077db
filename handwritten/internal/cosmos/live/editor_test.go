package live

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func text(t *testing.T, value any) string {
	t.Helper()
	return string(cosmostest.As[json.RawMessage](t, value))
}

// The stream must leave the editor's own reducer where each case's editorCommands do, at corrected.final.
func TestStreamKeepsTheEditorInStep(t *testing.T) {
	c := start(t, storetest.SQLite(t), func(s *Server) { s.strict = true })
	for _, replay := range cosmostest.Cases(t) {
		t.Run(replay.Name, func(t *testing.T) {
			want := replay.Result
			if replay.Corrected != nil {
				want = *replay.Corrected
			}
			path := c.Create(t, replay.Name, string(replay.Initial))
			stream := c.Subscribe(t, path, "")
			for i, command := range replay.Commands {
				reply, err := c.Try(t.Context(), "POST", path+"/commands", string(command))
				if err != nil || reply.Status >= 500 || (reply.Status != 200) != (want.Outcomes[i] == "rejected") {
					t.Fatalf("command %d should be %s, but got %d %.300s, %v", i, want.Outcomes[i], reply.Status, reply.Body, err)
				}
				if replay.Corrected == nil {
					wantJSON(t, field(t, reply.Body, "events"), text(t, replay.Events[i]))
				}
			}
			wantJSON(t, field(t, c.Do(t, 200, "GET", path, "").Body, "state"), text(t, want.Final))

			const end = "end of the case"
			c.Command(t, path, livetest.AddStar(end))
			editor, heard := cosmostest.As[cosmostest.Editor](t, replay.Initial), 0
			for event := stream.Next(t); !strings.Contains(event.Data, end); event = stream.Next(t) {
				editor.Apply(livetest.Decode[cosmostest.Object](t, event.Data))
				heard++
			}
			wantJSON(t, text(t, editor), text(t, want.Final))
			if heard > 0 && !slices.Contains(want.Outcomes, "applied") {
				t.Errorf("%d commands were broadcast, though nothing changed", heard)
			}
		})
	}
}

// A case's own final state is what the editor would save after those commands.
func TestEditorsSavesAreRepaired(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	// The defects whose right outcome is a repair, not a rejection.
	repairable := []string{"D5", "D6", "D7", "D10", "D11"}
	for _, replay := range cosmostest.Cases(t) {
		t.Run(replay.Name, func(t *testing.T) {
			want := replay.Final
			if replay.Corrected != nil {
				want = replay.Corrected.Final
			}
			path := c.Create(t, replay.Name, string(replay.Initial))
			reply, err := c.Try(t.Context(), "PUT", path, fmt.Sprintf(`{"state":%s}`, text(t, replay.Final)))
			stored := field(t, c.Do(t, 200, "GET", path, "").Body, "state")
			switch {
			case !slices.ContainsFunc(replay.Defects, func(defect string) bool { return !slices.Contains(repairable, defect) }):
				wantJSON(t, stored, text(t, want))
			case reply.Status == 400:
				wantJSON(t, stored, string(replay.Initial))
			case reply.Status != 200:
				t.Errorf("got %d %s, %v", reply.Status, reply.Body, err)
			}
			if err := cosmostest.Invariants(livetest.Decode[cosmostest.Object](t, stored)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestGeneratedUniversesNeedNoRepair(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	for _, size := range []string{"small", "medium", "large"} {
		state := string(shareddata.Read(t, "universe/snapshot-"+size+".json"))
		created := c.Do(t, 201, "POST", "/universes", `{"name":"Generated","state":`+state+`}`).Body
		wantJSON(t, field(t, created, "state"), state)
		if warnings := field(t, created, "warnings"); warnings != "" {
			t.Errorf("the %s snapshot has warnings: %s", size, warnings)
		}
	}
}
