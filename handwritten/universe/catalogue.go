package universe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// listCommands describes every command, or those of one category in full.
func listCommands(category string) (universe.ListUniverseCommandsOutput, error) {
	out := universe.ListUniverseCommandsOutput{Recipes: universe.RecipeExamples()}
	for _, variant := range shared.CommandVariants {
		out.CommandTypes = append(out.CommandTypes, variant.Name)
		name := variant.Attributes["category"]
		i := slices.IndexFunc(out.Categories, func(c universe.Category) bool { return c.Name == name })
		if i < 0 {
			i, out.Categories = len(out.Categories), append(out.Categories, universe.Category{Name: name})
		}
		out.Categories[i].Commands = append(out.Categories[i].Commands, listing(variant))
	}
	if strings.TrimSpace(category) == "" {
		return out, nil
	}
	chosen, err := findCategory(out.Categories, category)
	if err != nil {
		return out, err
	}
	for i, command := range chosen.Commands {
		chosen.Commands[i].Schema = json.RawMessage(shared.CommandVariants[slices.Index(out.CommandTypes, command.Type)].Schema)
	}
	out.Categories = []universe.Category{chosen}
	return out, nil
}

func listing(variant catalog.Variant) universe.CommandListing {
	command := universe.CommandListing{Type: variant.Name, Description: variant.Description, Example: json.RawMessage(variant.Examples[0])}
	for _, field := range variant.Fields {
		if field.Required {
			command.Required = append(command.Required, field.Name)
		}
	}
	return command
}

// findCategory ignores case, and reads a space or an underscore as a hyphen.
func findCategory(categories []universe.Category, sent string) (universe.Category, error) {
	wanted := strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(sent, "_", " "))), "-")
	var names []string
	for _, category := range categories {
		if category.Name == wanted {
			return category, nil
		}
		names = append(names, category.Name)
	}
	nearest := codec.Nearest(wanted, names)
	for _, variant := range shared.CommandVariants {
		if strings.EqualFold(variant.Name, sent) {
			nearest = variant.Attributes["category"]
		}
	}
	hint := ""
	if nearest != "" {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return universe.Category{}, runtime.CodeInvalidArguments.Errorf("/category: %s is not one of %s%s", words.Quote(sent), strings.Join(names, ", "), hint)
}
