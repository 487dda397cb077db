//go:build unix

package browsertest

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"sync"

	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

//go:embed chat.html
var chatPage string

// Chat is a chat client made of the official MCP client and the MCP Apps host library, connected to a server on stdio.
type Chat struct{ b *Browser }

// OpenChat runs a server's command line and opens a chat client on it. The test is
// skipped unless TENON_TEST_APP_HOST names the script that .ci/setup.d/mcp-apps.sh makes.
func (b *Browser) OpenChat(binary string, args ...string) Chat {
	b.t.Helper()
	library := storetest.Setting(b.t, "TENON_TEST_APP_HOST")
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, chatPage) })
	mux.HandleFunc("GET /host.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, library) })
	mux.Handle("POST /stdio", b.relay(exec.Command(binary, args...)))
	host := httptest.NewServer(mux)
	b.t.Cleanup(host.Close)
	b.Open(host.URL)
	b.Await("window.chat")
	return Chat{b}
}

// relay starts a server, and passes it one message at a time. The answer to a request is the server's next reply.
func (b *Browser) relay(server *exec.Cmd) http.HandlerFunc {
	b.t.Helper()
	server.Env = []string{}
	stdin, _ := server.StdinPipe() // Start fails if a pipe did.
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	var turn sync.Mutex
	lines := bufio.NewReader(stdout)
	hasID := func(line []byte) bool {
		var message struct{ ID json.RawMessage }
		return json.Unmarshal(line, &message) == nil && message.ID != nil
	}
	return func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		sent, _ := io.ReadAll(r.Body)
		_, err := stdin.Write(append(sent, '\n'))
		var reply []byte
		for err == nil && hasID(sent) && !hasID(reply) {
			reply, err = lines.ReadBytes('\n')
		}
		_, _ = w.Write(reply)
	}
}

// Call calls a tool as the model would, and returns its structured result. Later commands stay where they were: in the view, if one is shown.
func (c Chat) Call(tool, arguments string) string {
	c.b.t.Helper()
	c.b.post("/frame", object{"id": nil})
	result := c.b.Eval(fmt.Sprintf("(await chat.call(%q, %s)).structuredContent", tool, arguments))
	if c.b.Eval(`Boolean($("iframe"))`) == "true" {
		c.b.post("/frame", object{"id": 0})
	}
	return result
}

// Show calls a tool and shows its view, in place of any other, in a sandboxed frame with no network. Later commands act
// in that frame, but for the mouse, whose points are still the tab's.
func (c Chat) Show(tool, arguments string) {
	c.b.t.Helper()
	c.b.post("/frame", object{"id": nil})
	c.b.Eval(fmt.Sprintf("chat.show(%q, %s)", tool, arguments))
	c.b.post("/frame", object{"id": 0})
}
