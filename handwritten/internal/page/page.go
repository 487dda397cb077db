// Package page turns a folder of HTML, CSS and JavaScript into one document, which
// a browser gets over HTTP and a chat client shows as an MCP App view. Start at [New].
//
// A page's scripts import what all pages share from "page": see page.js.
package page

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/tenon/tenon/gen/runtime"
)

// Page is a document that loads nothing but its data.
type Page struct {
	document func() (document, error)
}

type document struct {
	html string
	// scriptHash lets the page's own script run, and no other.
	scriptHash [sha256.Size]byte
}

// New returns the page in a folder of files, which it reads at first use.
//
// The folder's index.html names its other files with exactly these, each of which is inlined:
//
//	<link rel="stylesheet" href="NAME.css">
//	<script type="module" src="main.js"></script>
//	href="NAME.svg" or src="NAME.svg"
//
// A script may use `import { a, b } from "./NAME.js";` or `from "page"`, and put
// `export` before a function, class or const. Both stand at the start of a line.
func New(files fs.FS, folder string) *Page {
	return &Page{sync.OnceValues(func() (document, error) {
		own, err := fs.Sub(files, folder)
		if err != nil {
			return document{}, err
		}
		return assemble(own)
	})}
}

// ServeHTTP answers with the page.
func (p *Page) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	doc, err := p.document()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; "+
		"img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
		base64.StdEncoding.EncodeToString(doc.scriptHash[:])))
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, doc.html) // A browser that has gone needs no answer.
}

// View returns the page as the contents of a ui:// resource. Its root element has the attribute data-chat.
func (p *Page) View() (runtime.Contents, error) {
	doc, err := p.document()
	return runtime.Contents{Text: strings.Replace(doc.html, "<html", "<html data-chat", 1)}, err
}
