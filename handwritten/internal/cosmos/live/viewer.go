package live

import (
	"cmp"
	"embed"
	"net/http"
	"path"
)

//go:embed viewer
var viewer embed.FS

func serveViewer(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, err := viewer.ReadFile("viewer/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// Not mime.TypeByExtension: on Windows that follows the registry, which can stop a module script from loading.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	header := w.Header()
	header.Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	_, _ = w.Write(content) // A browser that has gone needs no answer.
}
