//go:build unix

// Package browsertest drives headless Chromium through WebDriver, for the pages' tests. Start at [Start].
//
// A test is skipped unless TENON_TEST_CHROMEDRIVER names the driver. If
// TENON_TEST_SCREENSHOTS names a folder, screenshots are saved there.
package browsertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// object is a WebDriver message.
type object = map[string]any

// Browser is one Chromium, which can reach only this machine. Any failure ends its test.
type Browser struct {
	t   testing.TB
	url string
}

// Start opens a browser with one tab of 1280 by 800, until the test ends.
func Start(t testing.TB) *Browser {
	t.Helper()
	port := storetest.FreePort(t)
	driver := exec.Command(storetest.Setting(t, "TENON_TEST_CHROMEDRIVER"), fmt.Sprint("--port=", port))
	driver.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	b := &Browser{t, fmt.Sprint("http://127.0.0.1:", port)}
	t.Cleanup(func() {
		// Ending the session lets the driver remove Chromium's profile; the signal is for whatever is left.
		_, _ = b.try("DELETE", "", nil)
		_ = syscall.Kill(-driver.Process.Pid, syscall.SIGKILL)
		_ = driver.Wait()
	})
	b.Poll("the driver to start", func() bool {
		_, err := b.try("GET", "/status", nil)
		return err == nil
	})

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	b.url += "/session/" + decode[struct{ SessionID string }](b, b.post("/session", object{"capabilities": object{"alwaysMatch": object{
		"goog:chromeOptions": object{"args": args},
		"goog:loggingPrefs":  object{"browser": "SEVERE"},
	}}})).SessionID
	b.Resize(1280, 800)
	return b
}

// For returns the same browser, failing another test, such as a subtest.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t, b.url} }

// try returns the value of a WebDriver command.
func (b *Browser) try(method, path string, message object) (json.RawMessage, error) {
	var body []byte
	if message != nil {
		body, _ = json.Marshal(message) // Messages hold only strings, numbers and lists.
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, b.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	var reply struct{ Value json.RawMessage }
	if err != nil || response.StatusCode != http.StatusOK || json.Unmarshal(text, &reply) != nil {
		return nil, fmt.Errorf("%s %.300s: %s %.500s", path, body, response.Status, text)
	}
	return reply.Value, nil
}

func (b *Browser) do(method, path string, message object) json.RawMessage {
	b.t.Helper()
	value, err := b.try(method, path, message)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b *Browser) post(path string, message object) json.RawMessage {
	b.t.Helper()
	return b.do("POST", path, message)
}

func decode[T any](b *Browser, text json.RawMessage) (value T) {
	b.t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		b.t.Fatalf("%.200s: %v", text, err)
	}
	return value
}

// Open loads an address afresh, even if only its fragment is new.
func (b *Browser) Open(url string) {
	b.t.Helper()
	b.post("/url", object{"url": "about:blank"})
	b.post("/url", object{"url": url})
}

// Tab is one of the browser's tabs.
type Tab string

// NewTab opens an address in a new tab, and switches to it.
func (b *Browser) NewTab(url string) Tab {
	b.t.Helper()
	tab := decode[struct{ Handle Tab }](b, b.post("/window/new", object{"type": "tab"})).Handle
	b.Switch(tab)
	b.post("/url", object{"url": url})
	return tab
}

// Switch makes a tab the one that later commands act on.
func (b *Browser) Switch(tab Tab) {
	b.t.Helper()
	b.post("/window", object{"handle": tab})
}

// CloseOtherTabs leaves only the first tab, and switches to it.
func (b *Browser) CloseOtherTabs() {
	b.t.Helper()
	tabs := decode[[]Tab](b, b.do("GET", "/window/handles", nil))
	for _, tab := range tabs[1:] {
		b.Switch(tab)
		b.do("DELETE", "/window", nil)
	}
	b.Switch(tabs[0])
}

// Resize sets the size of the tab's page, in CSS pixels.
func (b *Browser) Resize(width, height int) {
	b.t.Helper()
	b.post("/goog/cdp/execute", object{"cmd": "Emulation.setDeviceMetricsOverride", "params": object{
		"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false,
	}})
}

func script(expression string) object {
	const helpers = "const $ = (selector) => document.querySelector(selector), $$ = (selector) => [...document.querySelectorAll(selector)];"
	return object{"script": helpers + "return (async () => (" + expression + "))()", "args": []any{}}
}

// Eval returns the value of a JavaScript expression, as JSON. It may await. In it, $ and $$ select one element and all.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	return string(b.post("/execute/sync", script(expression)))
}

// Value is [Browser.Eval], decoded.
func Value[T any](b *Browser, expression string) T {
	b.t.Helper()
	return decode[T](b, json.RawMessage(b.Eval(expression)))
}

// Await waits for a JavaScript expression to be true. Until then it may throw.
func (b *Browser) Await(condition string) {
	b.t.Helper()
	b.Poll(condition, func() bool {
		value, _ := b.try("POST", "/execute/sync", script("Boolean("+condition+")"))
		return string(value) == "true"
	})
}

// Poll waits up to 40 s for done to return true.
func (b *Browser) Poll(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			text, _ := b.try("POST", "/execute/sync", script("document.body.innerText"))
			logged, _ := b.try("POST", "/se/log", object{"type": "browser"})
			b.t.Fatalf("gave up waiting for %s\nthe page says: %.1500s\nthe console says: %.1500s", what, text, logged)
		}
	}
}

// ConsoleErrors returns the errors logged since the last call, failed requests among them.
func (b *Browser) ConsoleErrors() (messages []string) {
	b.t.Helper()
	for _, entry := range decode[[]struct{ Message string }](b, b.post("/se/log", object{"type": "browser"})) {
		messages = append(messages, entry.Message)
	}
	return messages
}

// Screenshot saves NAME.png for people to look at, if TENON_TEST_SCREENSHOTS is set.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("TENON_TEST_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), decode[[]byte](b, b.do("GET", "/screenshot", nil)), 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
}
