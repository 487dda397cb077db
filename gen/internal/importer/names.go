package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
)

// What model APIs take.
var (
	legalToolName     = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	legalArgumentName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	illegalRun        = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

// maxStem leaves room for a number after a name.
const maxStem = 60

// nameTools gives each operation its x-tenon-name, or its id, or else a name that is made from its id or its method and path.
func nameTools(operations []operation) error {
	taken := map[string]bool{}
	for i, op := range operations {
		switch given := extension(op.Extensions, nameKey); {
		case given == nil:
		case !legalToolName.MatchString(given.Str()):
			return fmt.Errorf("the %s of %s %s is %s; give 1 to 64 letters, digits, _ or -", nameKey, op.method, op.route, given.JSON())
		case taken[given.Text]:
			return fmt.Errorf("the %s of %s %s is %s, as another operation's is; change one", nameKey, op.method, op.route, given.JSON())
		default:
			operations[i].name, taken[given.Text] = given.Text, true
		}
	}
	for i, op := range operations {
		if op.name == "" && legalToolName.MatchString(op.OperationId) && !taken[op.OperationId] {
			operations[i].name, taken[op.OperationId] = op.OperationId, true
		}
	}
	for i, op := range operations {
		if op.name != "" {
			continue
		}
		stem := snakeName(op.OperationId)
		if stem == "" || taken[op.OperationId] {
			stem = snakeName(op.method + " " + op.route)
		}
		operations[i].name = freeName(stem, func(name string) bool { return taken[name] })
		taken[operations[i].name] = true
	}
	return nil
}

// snakeName returns text's words as a legal name, or "" if it has none in ASCII.
func snakeName(text string) string {
	words := goname.Words(illegalRun.ReplaceAllString(text, " "))
	tooLong := func() bool { return len(words) > 2 && len(strings.Join(words, "_")) > maxStem }
	// A path says things twice, as in /cards/{card}.
	for i := len(words) - 1; i > 0 && tooLong(); i-- {
		if slices.ContainsFunc(words[:i], func(word string) bool {
			return strings.EqualFold(strings.TrimSuffix(word, "s"), strings.TrimSuffix(words[i], "s"))
		}) {
			words = slices.Delete(words, i, i+1)
		}
	}
	// The end of a name says more than what follows its first word.
	for tooLong() {
		words = slices.Delete(words, 1, 2)
	}
	name := strings.ToLower(strings.Join(words, "_"))
	return name[:min(len(name), maxStem)]
}

// argumentName returns a parameter's own name if that is legal: page[size] becomes page_size, and $filter, filter.
func argumentName(name string) string {
	if legalArgumentName.MatchString(name) {
		return name
	}
	name = strings.Trim(illegalRun.ReplaceAllString(strings.NewReplacer("<", "_lt", ">", "_gt").Replace(name), "_"), "_")
	return name[max(0, len(name)-maxStem):]
}

func freeName(stem string, taken func(string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s_%d", stem[:min(len(stem), maxStem)], n)
	}
	return name
}
