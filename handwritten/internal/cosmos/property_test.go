package cosmos_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decodeCommand(tb testing.TB, value any) shared.Command {
	tb.Helper()
	var command shared.Command
	if _, err := codec.Unmarshal(must(json.Marshal(value)), &command, shared.DecodeCommand, codec.Options{}); err != nil {
		tb.Fatalf("%v: %v", value, err)
	}
	return command
}

func sameJSON(t *testing.T, what string, want, got any) {
	t.Helper()
	if a, b := cosmostest.As[any](t, want), cosmostest.As[any](t, got); !reflect.DeepEqual(a, b) {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(a, b))
	}
}

// run is one universe under test, with an editor that follows its log.
type run struct {
	*testing.T
	service *cosmos.Service
	id      string
	// states holds the state of each version.
	states []object
	editor cosmostest.Editor
}

func newRun(t *testing.T, service *cosmos.Service, initial shared.PartialState) *run {
	r := &run{T: t, service: service, id: must(service.Create(t.Context(), "test", initial, "")).ID}
	r.states = []object{cosmostest.As[object](t, must(service.Get(t.Context(), r.id)).State)}
	r.editor = cosmostest.As[cosmostest.Editor](t, r.states[0])
	return r
}

func (r *run) version() int64 { return int64(len(r.states) - 1) }

// follow checks each new version, and that the editor reaches it from the log.
func (r *run) follow() {
	r.Helper()
	steps, _, err := r.service.Log(r.Context(), r.id, r.version(), 1000)
	if err != nil {
		r.Fatal(err)
	}
	for _, step := range steps {
		state := cosmostest.As[object](r, must(r.service.StateAt(r.Context(), r.id, step.Version)))
		if err := cosmostest.Invariants(state); err != nil {
			r.Fatalf("after %s: %v", step.Commands, err)
		}
		if step.Snapshot {
			r.editor.Apply(object{"type": "replaceSnapshot", "snapshot": cosmostest.As[object](r, state)})
		}
		for _, command := range step.Commands {
			r.editor.Apply(cosmostest.As[object](r, command))
		}
		r.editor["time"] = state["time"] // It keeps its own clock.
		sameJSON(r.T, "the editor's state after "+string(must(json.Marshal(step))), state, r.editor)
		r.states = append(r.states, state)
	}
	record := must(r.service.Get(r.Context(), r.id))
	sameJSON(r.T, "the state", r.states[r.version()], record.State)
	if record.Version != r.version() || record.Bodies != int64(len(record.State.Stars)) {
		r.Fatalf("%+v should be at version %d with %d bodies", record.Info, r.version(), len(record.State.Stars))
	}
}

// send reports whether the commands were accepted.
func (r *run) send(commands ...shared.Command) bool {
	r.Helper()
	before := r.version()
	outcome, err := r.service.Send(r.Context(), r.id, commands, cosmos.SendOptions{IncludeState: true})
	if _, rejected := errors.AsType[*reducer.Rejection](err); err != nil && !rejected {
		r.Fatal(err)
	}
	r.follow()
	if err != nil && r.version() != before {
		r.Fatalf("a refused batch made a version: %v", err)
	} else if err == nil {
		sameJSON(r.T, "the state that was returned", r.states[r.version()], outcome.State)
	}
	for v := before; v < r.version(); v++ {
		if reflect.DeepEqual(r.states[v], r.states[v+1]) {
			r.Fatalf("version %d changed nothing: %s", v+1, must(json.Marshal(commands)))
		}
	}
	return err == nil
}

// No sequence of commands, batches and reverts breaks an invariant, rewrites the past or loses the editor.
func TestRandomCommands(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		service := cosmos.For(db.Host(t))
		accepted := map[any]bool{}
		seeds := []uint64{1, 2, 3}
		if db.URL != "" {
			seeds = []uint64{4} // The same rules over slower rows.
		}
		for _, seed := range seeds {
			r := newRun(t, service, shared.PartialState{})
			d := dice{Rand: rand.New(rand.NewPCG(seed, 0))}
			// A run goes on past its length until every type of command has been accepted.
			for step := 0; step < 400 || (len(accepted) < len(shared.CommandVariants) && step < 2000); step++ {
				d.state = r.states[r.version()]
				if d.IntN(40) == 0 {
					target := max(0, r.version()-d.Int64N(30))
					must(service.Revert(t.Context(), r.id, &target, nil, ""))
					r.follow()
					sameJSON(t, "the reverted state", r.states[target], r.states[r.version()])
					continue
				}
				first := d.command()
				batch := []shared.Command{decodeCommand(t, first), decodeCommand(t, d.command()), decodeCommand(t, d.command())}
				if r.send(batch[:pick(d, 1, 1, 1, 2, 3)]...) {
					accepted[first["type"]] = true
				}
			}
			for version := 0; version < len(r.states); version += 10 {
				sameJSON(t, "an old state", r.states[version], must(service.StateAt(t.Context(), r.id, int64(version))))
			}
		}
		if len(accepted) != len(shared.CommandVariants) {
			t.Errorf("only these were ever accepted: %v", accepted)
		}
	})
}

// The accepted commands of each replay case, as one batch, give the right state in the store and in the editor.
func TestReplayCasesAsBatches(t *testing.T) {
	service := cosmos.For(storetest.SQLite(t).Host(t))
	for _, c := range cosmostest.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			want := codec.Or(c.Corrected, c.Result)
			var batch []shared.Command
			for i, command := range c.Commands {
				if want.Outcomes[i] != "rejected" {
					batch = append(batch, decodeCommand(t, command))
				}
			}
			r := newRun(t, service, cosmostest.As[shared.PartialState](t, c.Initial))
			if !r.send(batch...) {
				t.Fatal("the batch was refused")
			}
			sameJSON(t, "the final state", want.Final, r.states[r.version()])
		})
	}
}
