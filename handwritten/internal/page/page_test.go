package page

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func folder(files map[string]string) *Page {
	all := fstest.MapFS{"p/index.html": {Data: []byte(`<html><link rel="stylesheet" href="a.css"><img src="i.svg">` + scriptTag)}, "p/a.css": {Data: []byte("b{}")}, "p/i.svg": {}}
	for name, text := range files {
		all["p/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return New(all, "p")
}

func TestOneDocument(t *testing.T) {
	p := folder(map[string]string{
		"main.js": "import { one } from \"./one.js\";\r\nimport { $ } from \"page\";\r\none('</script>');",
		"one.js":  "import { get } from \"page\";\nexport async function one() {}",
	})
	reply := httptest.NewRecorder()
	p.ServeHTTP(reply, httptest.NewRequest("GET", "/", nil))
	html := reply.Body.String()
	_, script, _ := strings.Cut(html, `<script type="module">`)
	script, _, _ = strings.Cut(script, "</script")
	hash := sha256.Sum256([]byte(script))
	if !strings.Contains(reply.Header().Get("Content-Security-Policy"), base64.StdEncoding.EncodeToString(hash[:])) || strings.Contains(script, "\r") {
		t.Errorf("the policy does not admit the script: %v", reply.Header())
	}
	for text, want := range map[string]int{"<style>\nb{}</style>": 1, `src="data:image/svg+xml`: 1, "function follow(": 1, "return { one };": 1, "\nimport ": 0, "data-chat": 0} {
		if got := strings.Count(html, text); got != want {
			t.Errorf("the page has %q %d times, not %d", text, got, want)
		}
	}
	if view, err := p.View(); err != nil || !strings.HasPrefix(view.Text, "<html data-chat>") {
		t.Errorf("the view starts %.20q: %v", view.Text, err)
	}
}

func TestWhatCannotBeInlined(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"gone.js":                      {"main.js": `import { a } from "./gone.js";`},
		"imports b, which page does":   {"main.js": `import { b } from "page";`},
		"inlined: export default 1":    {"main.js": "export default 1"},
		"not before it imports two.js": {"main.js": "import { b } from \"./two.js\";\nexport const a = 1;", "two.js": "import { a } from \"./main.js\";\nexport const b = 1;"},
	} {
		if _, err := folder(files).View(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
