package sample

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/sample/generated/content"
	api "github.com/tenon/tenon/gen/internal/sample/generated/kitchen"
	"github.com/tenon/tenon/gen/internal/sample/handwritten/kitchen"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

var server = runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"kitchen": kitchen.New}}

func TestTypedClient(t *testing.T) {
	client := api.NewClient(runtimetest.Start(t, server, "--ovens", "0"))
	order := api.Order{Table: "a1", Waiter: codec.Some[*string](nil), Dishes: []api.Dish{&api.DishSoup{Litres: 1}}, Extra: codec.Extra{{Name: "note", Value: json.RawMessage("1")}}}
	out, err := client.PlaceOrder(t.Context(), order)
	want := api.PlaceOrderOutput{Order: order, Warnings: []string{"/note: unknown key, kept", "there are more dishes than ovens"}}
	if diff := cmp.Diff(want, out); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}

	_, err = client.PlaceOrder(t.Context(), api.Order{})
	if failure, ok := errors.AsType[*runtime.ToolError](err); !ok || !strings.HasPrefix(string(failure.Structured), `{"ok":false,"error":`) || !strings.Contains(failure.Text, "/table") {
		t.Errorf("got %#v", err)
	}

	const awkward = "a/b c?é{x}"
	seats, err := client.ReadTable(t.Context(), api.TableParams{Name: awkward, Seats: new(int64(2))})
	if !cmp.Equal(seats, []string{awkward, awkward}) {
		t.Errorf("got %q, %v", seats, err)
	}
}

func TestCallsAreOrderedByTheirArgument(t *testing.T) {
	module, _ := kitchen.New(&runtime.Host{})
	if call, err := module.Table.Tools["place_order"]([]byte(`{"table":"b2"}`), codec.Options{}); call.State != "table/b2" {
		t.Errorf("got %q, %v", call.State, err)
	}
}

func TestManual(t *testing.T) {
	client := api.NewClient(runtimetest.Start(t, server))
	menu, err := client.ReadManual(t.Context(), api.ManualParams{ID: "menu"})
	for _, want := range []string{"# Menu\n", "## starter\n\n### `soup`", "| `slices` | an integer from 1 to 12 | yes |", `{"grams":80}`, "| dishes | 3 |"} {
		if !strings.Contains(menu.Text, want) {
			t.Errorf("no %q in %s (%v)", want, menu.Text, err)
		}
	}
	if _, err := client.ReadManual(t.Context(), api.ManualParams{ID: "mneu"}); err == nil || !strings.Contains(err.Error(), `did you mean "menu"?`) {
		t.Errorf("got %v", err)
	}
}

func TestPromptTemplateKeepsArgumentsAsText(t *testing.T) {
	module, _ := kitchen.New(&runtime.Host{})
	call, err := module.Table.Prompts["suggest"].Get([]byte(`{"mood":"{{count}}"}`))
	if err != nil {
		t.Fatal(err)
	}
	if messages, _ := call.Run(t.Context()); messages[0].Content != runtime.Text("Suggest 2 dishes for {{count}}.") {
		t.Errorf("got %v", messages)
	}
}

func TestTheGeneratorKnowsTheCommandLinesOwnFlags(t *testing.T) {
	for _, command := range strings.Fields("serve call read prompt tools install backup restore doctor") {
		var help bytes.Buffer
		if code := runtime.Run(t.Context(), server, runtime.Process{Args: []string{command, "--help"}, Stdout: &help, Stderr: &help}); code != 0 {
			t.Fatalf("%s: %s", command, &help)
		}
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-., )?--([a-z-]+)`).FindAllStringSubmatch(help.String(), -1) {
			if flag[1] != "ovens" && flag[1] != "grace" && !slices.Contains(ir.RuntimeFlags, flag[1]) {
				t.Errorf("add %s to ir.RuntimeFlags, or a spec that declares it will not start", flag[1])
			}
		}
	}
}
