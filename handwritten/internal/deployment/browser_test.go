//go:build unix

package deployment

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// object is a WebDriver message.
type object = map[string]any

// browser is headless Chromium, driven through the few WebDriver commands that the viewer's test needs.
type browser struct {
	t       *testing.T
	session livetest.Client
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	port := storetest.FreePort(t)
	driver := exec.Command(storetest.Setting(t, "TENON_TEST_CHROMEDRIVER"), fmt.Sprint("--port=", port))
	driver.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, driver.Start())
	b := &browser{t, livetest.Client(fmt.Sprint("http://127.0.0.1:", port))}
	t.Cleanup(func() {
		// Ending the session lets the driver remove Chromium's profile; the signal is for whatever is left.
		_, _ = b.session.Try(context.WithoutCancel(t.Context()), "DELETE", "", "")
		_ = syscall.Kill(-driver.Process.Pid, syscall.SIGKILL)
		_ = driver.Wait()
	})
	b.poll("the driver to start", func() bool {
		_, err := b.session.Try(t.Context(), "GET", "/status", "")
		return err == nil
	})

	args := []string{
		"--headless", "--window-size=1280,860", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	started := b.post("/session", object{"capabilities": object{"alwaysMatch": object{
		"goog:chromeOptions": object{"args": args},
		"goog:loggingPrefs":  object{"browser": "SEVERE"},
	}}})
	b.session += livetest.Client("/session/" + livetest.Decode[struct{ SessionID string }](t, started).SessionID)
	return b
}

// post returns the value of a command, as JSON.
func (b *browser) post(path string, message object) string {
	b.t.Helper()
	body, err := json.Marshal(message)
	must(b.t, err)
	return string(livetest.Decode[struct{ Value json.RawMessage }](b.t, b.session.Do(b.t, 200, "POST", path, string(body)).Body).Value)
}

// eval returns the value of a JavaScript expression, as JSON. In it, $ is querySelector.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	script := "const $ = (selector) => document.querySelector(selector); return (async () => (" + expression + "))()"
	return b.post("/execute/sync", object{"script": script, "args": []any{}})
}

func (b *browser) await(condition string) {
	b.t.Helper()
	b.poll(condition, func() bool { return b.eval("Boolean("+condition+")") == "true" })
}

func (b *browser) poll(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

type point struct{ X, Y int }

// drag presses the mouse at one point and releases it at another, which may be the same.
func (b *browser) drag(from, to point) {
	b.t.Helper()
	b.post("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": []object{
		{"type": "pointerMove", "x": from.X, "y": from.Y}, {"type": "pointerDown", "button": 0},
		{"type": "pointerMove", "x": to.X, "y": to.Y}, {"type": "pointerUp", "button": 0},
	}}}})
}

func (b *browser) scroll(at point, pixels int) {
	b.t.Helper()
	b.post("/actions", object{"actions": []object{{"type": "wheel", "id": "wheel", "actions": []object{
		{"type": "scroll", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels},
	}}}})
}

// screenshot saves a picture for people to look at, if TENON_TEST_SCREENSHOTS names a folder.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("TENON_TEST_SCREENSHOTS"); dir != "" {
		picture := livetest.Decode[struct{ Value []byte }](b.t, b.session.Do(b.t, 200, "GET", "/screenshot", "").Body).Value
		must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644))
	}
}
