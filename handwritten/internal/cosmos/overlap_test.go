package cosmos_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// The survey keeps reaches from one call to the next. Whatever the calls, it must warn just when comparing every pair would.
func TestTheFirstOverlapIsAlwaysWarnedOf(t *testing.T) {
	service, random := cosmos.For(storetest.SQLite(t).Host(t)), rand.New(rand.NewPCG(3, 4))
	id := must(service.Create(t.Context(), "test", shared.PartialState{}, "")).ID
	overlaps := func() (found bool) {
		must(0, service.Read(t.Context(), id, func(v *cosmos.View) error {
			systems := geometry.NewSpace(v.Draft, 0).Systems()
			geometry.Measure(v.Draft, systems)
			for i, system := range systems {
				for _, other := range systems[:i] {
					found = found || system.Overlaps(other)
				}
			}
			return nil
		}))
		return found
	}
	body := func() string { return fmt.Sprint("b", random.IntN(16)) }
	position := func() object { return object{"x": random.IntN(250), "y": 0, "z": random.IntN(250)} }
	add := func(id string, parent any, distance int) object {
		return object{"type": "addStar", "id": id, "payload": object{
			"name": "", "parentId": parent, "mass": 1, "radius": 1, "color": "red", "orbitalDistance": distance, "orbitalSpeed": 1,
		}}
	}
	warned := 0
	for range 1500 {
		b := body()
		var commands []shared.Command
		for _, command := range [][]object{
			{add(b, nil, 0), {"type": "addGroup", "id": b, "payload": object{"name": "", "parentGroupId": nil, "position": position(), "children": []object{{"id": b, "type": "system"}}}}},
			{add(b, body(), random.IntN(40))},
			{{"type": "updateStar", "id": b, "payload": object{"orbitalDistance": random.IntN(70)}}},
			{{"type": "updateStar", "id": b, "payload": object{"radius": 1 + random.IntN(40)}}},
			{{"type": "updateGroup", "id": b, "payload": object{"position": position()}}},
			{{"type": "attachStar", "childId": b, "parentId": body()}},
			{{"type": "detachStar", "childId": b}},
			{{"type": "removeStar", "id": b}, {"type": "removeGroup", "id": b}},
		}[random.IntN(8)] {
			commands = append(commands, decodeCommand(t, command))
		}
		outcome, err := service.Send(t.Context(), id, commands, cosmos.SendOptions{})
		if err != nil {
			continue
		}
		if got, want := strings.Contains(fmt.Sprint(outcome.Warnings), "systems overlap"), overlaps(); got != want {
			t.Fatalf("version %d, made by %T, warns %q; systems overlap: %t", outcome.Version, commands[0], outcome.Warnings, want)
		} else if got {
			warned++
			must(service.Revert(t.Context(), id, &outcome.PreviousVersion, nil, ""))
		}
	}
	if warned < 20 {
		t.Errorf("only %d overlaps came about", warned)
	}
}
