package acceptance_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
)

// testScripts runs each file of testdata on a new store. Its lines are:
//
//	TOOL ARGUMENTS   a call; universeId is sol unless it is given, and "send" wraps one command
//	= TEXT           the result has this text
//	- TEXT           it does not
//	! TEXT           the call was refused with this text, as it must not be otherwise
//	# COMMENT
func testScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no scripts", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			script, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			runScript(serve(t), strings.Split(string(script), "\n"))
		})
	}
}

func runScript(c client, lines []string) {
	var reply string
	for i, line := range lines {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "", "#":
		case "=", "!", "-":
			if strings.Contains(reply, rest) == (word == "-") {
				c.Errorf("line %d, %s\ngot %s", i+1, line, reply)
			}
		default:
			if word == "send" {
				word, rest = "send_universe_command", `{"command":`+rest+`}`
			}
			arguments := cosmostest.As[map[string]json.RawMessage](c, json.RawMessage(rest))
			if arguments["universeId"] == nil && !slices.Contains([]string{"create_universe", "generate_universe", "list_universes"}, word) {
				arguments["universeId"] = json.RawMessage(`"sol"`)
			}
			if i+1 < len(lines) && strings.HasPrefix(lines[i+1], "!") {
				reply = c.refusal(word, arguments)
			} else {
				reply = strings.ReplaceAll(string(c.raw(word, arguments)), `\"`, `'`)
			}
		}
	}
}
