package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/schedule"
)

const maxMessage = 32 << 20

// capped returns a program that runs the binary until it takes more memory or
// processor time than given, when the kernel stops it.
func capped(t *testing.T, binary string, mebibytes, seconds int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "capped")
	script := fmt.Sprintf("#!/bin/sh\nulimit -d %d && ulimit -t %d && GOMAXPROCS=2 exec %q \"$@\"\n", mebibytes<<10, seconds, binary)
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

func padded(size int) string {
	return toolCall("list_universes", "{"+strings.Repeat(" ", size-len(toolCall("list_universes", "{}")))+"}")
}

// nested returns a call whose arguments are that many levels deep.
func nested(levels int) string {
	value := strings.Repeat("[", levels-2) + strings.Repeat("]", levels-2)
	return toolCall("send_universe_command", `{"universeId":"sol","command":{"type":"tick","dt":1,"extra":`+value+`}}`)
}

func plan(activities int) string {
	var list strings.Builder
	for i := 1; i < activities; i++ {
		fmt.Fprintf(&list, `,{"id":"a%d","duration":%d,"dependencies":["a%d"]}`, i, 1+i%9, i/2)
	}
	return toolCall("schedule_activities", `{"schedule_name":"big","activities":[{"id":"a0","duration":1}`+list.String()+`]}`)
}

func overStdio(t *testing.T, binary string) func(string) string {
	t.Helper()
	s := runtimetest.Spawn(t, binary)
	return func(message string) string {
		s.Send(message)
		return s.Next()
	}
}

func overHTTP(t *testing.T, binary string) func(string) string {
	t.Helper()
	url := runtimetest.SpawnHTTP(t, binary).URL + "/rpc"
	return func(message string) string {
		response, err := http.Post(url, "application/json", strings.NewReader(message))
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		reply, _ := io.ReadAll(response.Body) // a reply cut short is not the one wanted
		return string(reply)
	}
}

func wantReply(t *testing.T, name, reply, want string) {
	t.Helper()
	if !json.Valid([]byte(reply)) || !strings.Contains(reply, want) {
		t.Errorf("%s: got %.500q, want %q", name, reply, want)
	}
}

func TestLimitsUnderACap(t *testing.T) {
	binary := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon")
	for transport, start := range map[string]func(*testing.T, string) func(string) string{"stdio": overStdio, "HTTP": overHTTP} {
		t.Run(transport, func(t *testing.T) {
			ask := start(t, capped(t, binary, 512, 20))
			wantReply(t, "the longest message", ask(padded(maxMessage)), `"sol"`)
			wantReply(t, "a byte more", ask(padded(maxMessage+1)), "limit of 32 MiB")
			wantReply(t, "the deepest arguments", ask(nested(128)), "/command/extra")
			wantReply(t, "a level more", ask(nested(129)), "limit of 128 levels")
			wantReply(t, "a message of brackets", ask(nested(maxMessage/2-100)), "limit of 128 levels")
			wantReply(t, "an activity too many", ask(plan(schedule.LimitActivities+1)), "at most 200000")
			wantReply(t, "the next call", ask(toolCall("list_universes", "{}")), `"sol"`)
		})
	}
	t.Run("the largest plan", func(t *testing.T) {
		ask := overStdio(t, capped(t, binary, 1024, 30))
		wantReply(t, "the plan", ask(plan(schedule.LimitActivities)), "Scheduled 200000 activities")
	})
	t.Run("a line longer than memory", func(t *testing.T) {
		ask := overStdio(t, capped(t, binary, 256, 20))
		wantReply(t, "the line", ask(strings.Repeat("x", 257<<20)), "limit of 32 MiB")
	})
}
