package cosmos_test

import (
	"fmt"
	"testing"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// Reading a row allocates, so allocations count the rows that a command reads, where a clock would be noise.
// Only placing a system, or making it reach further than it has, looks at every other.
func TestWorkDoesNotGrowWithTheUniverse(t *testing.T) {
	service := cosmos.For(storetest.SQLite(t).Host(t))
	add := func(id string, parent any) shared.Command {
		return decodeCommand(t, object{"type": "addStar", "id": id, "payload": object{
			"name": id, "parentId": parent, "mass": 1, "radius": 1, "color": "red", "orbitalDistance": 9, "orbitalSpeed": 1,
		}})
	}
	move := func(id string, group any) shared.Command {
		return decodeCommand(t, object{"type": "moveToGroup", "childId": id, "childType": "system", "targetGroupId": group})
	}
	round := []shared.Command{
		add("new", "sun"), add("new-moon", "new"),
		&shared.AttachStar{ChildID: "planet-0", ParentID: "sun"}, &shared.AttachStar{ChildID: "new", ParentID: "sun"},
		&shared.UpdateRing{PlanetID: "sun"}, &shared.RemoveRing{PlanetID: "sun"},
		&shared.UpdateStar{ID: "sun", Payload: shared.BodyPatch{Name: new("Sol")}},
		&shared.UpdateGroup{ID: "all", Payload: shared.GroupPatch{Name: new("All")}},
		&shared.RemoveStar{ID: "new"}, &shared.Tick{Dt: 1},
	}

	allocations := func(n int) float64 {
		setup := []shared.Command{add("sun", nil), add("far", "sun"), add("farther", "far"), add("farthest", "farther"), &shared.AddGroup{ID: "all"}}
		for i := range n {
			setup = append(setup, add(fmt.Sprint("planet-", i), "sun"), add(fmt.Sprint("star-", i), nil), move(fmt.Sprint("star-", i), "all"))
		}
		id := must(service.Create(t.Context(), "test", shared.PartialState{}, "")).ID
		must(service.Send(t.Context(), id, setup, cosmos.SendOptions{}))
		return testing.AllocsPerRun(2, func() {
			var outcome cosmos.Outcome
			for _, command := range round {
				outcome = must(service.Send(t.Context(), id, []shared.Command{command}, cosmos.SendOptions{}))
			}
			must(service.Revert(t.Context(), id, new(outcome.PreviousVersion-1), nil, ""))
			must(service.Revert(t.Context(), id, &outcome.Version, nil, ""))
		})
	}
	if small, large := allocations(5), allocations(500); large > 1.1*small {
		t.Errorf("%.0f allocations among 1,000 bodies, against %.0f among 10", large, small)
	}
}
