package acceptance_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
)

func testToolList(t *testing.T) {
	raw, err := runtimetest.Spawn(t, binary, "--toolsets", "universe").Request(t.Context(), "tools/list", object{})
	if err != nil {
		t.Fatal(err)
	}
	type schema struct {
		Required   []string
		Const      string
		Type       string
		OneOf      []schema
		Properties map[string]*schema
	}
	tools := cosmostest.As[struct {
		Tools []struct {
			Name, Description string
			Annotations       object
			InputSchema       schema
		}
	}](t, raw).Tools

	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
		writes := tool.Name == "send_universe_command"
		for hint, want := range map[string]bool{"readOnlyHint": !writes, "destructiveHint": writes, "idempotentHint": !writes, "openWorldHint": false} {
			equal(t, tool.Name+" "+hint, want, tool.Annotations[hint])
		}
		equal(t, "what is required first", "universeId", tool.InputSchema.Required[0])
	}
	equal(t, "the tools", []string{"get_universe_state", "list_universe_commands", "send_universe_command"}, names)

	// Some clients cut a schema this big down to nothing, so the description must name every command too.
	variants := tools[2].InputSchema.Properties["command"].OneOf
	equal(t, "the number of commands", 25, len(variants))
	for i, variant := range variants {
		commandType, full := variant.Properties["type"].Const, cosmostest.As[schema](t, json.RawMessage(shared.CommandVariants[i].Schema))
		equal(t, "the advertised command", []any{full.Properties["type"].Const, full.Required}, []any{commandType, variant.Required})
		equal(t, "the number of parameters of "+commandType, len(full.Properties), len(variant.Properties))
		for name, parameter := range full.Properties {
			equal(t, commandType+" "+name, parameter.Type, variant.Properties[name].Type)
		}
		_, rest, named := strings.Cut(tools[2].Description, commandType)
		_, rest, _ = strings.Cut(rest, "(")
		if parameters := strings.Join(variant.Required[1:], ", ") + ")"; commandType == "" || !named || !strings.HasPrefix(rest, parameters) {
			t.Errorf("the description lacks %s(%s", commandType, parameters)
		}
	}
	advertised := 0
	for _, tool := range slices.Concat(content.Universe.Tools, content.Observatory.Tools) {
		advertised += len(tool.Description) + len(tool.InputSchema)
	}
	if advertised > 17_000 {
		t.Errorf("the descriptions and input schemas have %d bytes, which some clients send with every request", advertised)
	}
}

type catalogue struct {
	CommandTypes []string
	Categories   []struct {
		Name     string
		Commands []struct {
			Type            string
			Required        []string
			Example, Schema json.RawMessage
		}
	}
	Recipes []struct {
		Name     string
		Commands []object
	}
}

// A model whose client cuts the commands out of the tool list can still learn and send all of them.
func testCatalogue(t *testing.T) {
	c := serve(t, "--strict", "--profile", "codex")
	all := cosmostest.As[catalogue](t, c.raw("list_universe_commands", object{"universeId": "sol"}))
	equal(t, "the numbers of commands, categories and recipes", []int{25, 10, 5}, []int{len(all.CommandTypes), len(all.Categories), len(all.Recipes)})

	// Every example works on sol, once a group exists and the removals come last.
	var examples []json.RawMessage
	for _, category := range all.Categories {
		sloppy := strings.ToUpper(strings.ReplaceAll(category.Name, "-", " "))
		one := cosmostest.As[catalogue](t, c.raw("list_universe_commands", object{"universeId": "sol", "category": sloppy}))
		equal(t, "the command types", all.CommandTypes, one.CommandTypes)
		for i, command := range category.Commands {
			contains(t, string(one.Categories[0].Commands[i].Schema), fmt.Sprintf(`"const":%q`, command.Type))
			equal(t, "the parameters of "+command.Type, len(cosmostest.As[object](t, command.Example))-1, len(command.Required))
			examples = append(examples, command.Example)
		}
	}
	at := func(commandType string) int { return slices.Index(all.CommandTypes, commandType) }
	last := []json.RawMessage{examples[at("removeGroup")], examples[at("replaceSnapshot")]}
	for i, example := range examples {
		if i == at("addProtoplanetaryDisk") {
			c.send("sol", examples[at("removeProtoplanetaryDisk")])
		}
		if i != at("removeGroup") && i != at("replaceSnapshot") {
			c.send("sol", example)
		}
	}
	c.call("send_universe_commands", object{"universeId": "sol", "commands": last})

	for _, recipe := range all.Recipes {
		id := c.create(object{})
		result := c.call("send_universe_commands", object{"universeId": id, "commands": recipe.Commands})
		equal(t, "the warnings of "+recipe.Name, []string{}, result["warnings"])
		equal(t, "the version after "+recipe.Name, len(recipe.Commands), result["version"])
	}
}

func testDocumentation(t *testing.T) {
	c := serve(t)
	read := func(uri, mimeType string) string {
		contents, err := c.ReadResource(t.Context(), uri)
		if err != nil || contents.MIMEType != mimeType {
			t.Fatalf("%s is %q: %v", uri, contents.MIMEType, err)
		}
		return contents.Text
	}
	manual := cosmostest.As[catalog.Documentation](t, json.RawMessage(read("docs://universe", "application/json")))
	equal(t, "the number of sections", 5, len(manual.Sections))
	for _, section := range manual.Sections {
		for _, uri := range []string{"docs://universe/" + section.ID, "docs://solar-system-constructor/" + section.ID, "docs://solar-system-constructor/full"} {
			contains(t, read(uri, "text/markdown"), section.Heading, section.Body)
		}
	}
	all := cosmostest.As[catalogue](t, c.raw("list_universe_commands", object{"universeId": "sol"}))
	for _, recipe := range all.Recipes {
		contains(t, manual.Sections[0].Body, recipe.Name)
	}
	for field := range c.state("sol") {
		contains(t, manual.Sections[1].Body, field)
	}
	contains(t, manual.Sections[2].Body, all.CommandTypes...)
	equal(t, "the resource", c.state("sol"), json.RawMessage(read("universe://sol", "application/json")))
}
