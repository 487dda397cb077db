package content

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Digest returns a short text that stands for a list of texts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

// Fingerprint is the same for notes that a learner cannot tell apart: those of one shape, with the same fields and media.
func Fingerprint(note string) string {
	var parts []string
	for _, entry := range gjson.Get(note, "data").ForEach {
		switch name, value := entry.Get("name").Str, entry.Get("data"); {
		case value.Type == gjson.String:
			parts = append(parts, name+"'"+norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(value.Str), "\r\n", "\n")))
		case value.Type != gjson.Null && value.Raw != "[]":
			parts = append(parts, name+"="+jsondoc.Canonical(value.Raw))
		}
	}
	for _, attachment := range Attachments(note) {
		parts = append(parts, attachment.identity())
	}
	slices.Sort(parts)
	return Digest(append(parts, gjson.Get(note, "id_datashape").Str)...)
}

// NotesLike returns the ids of the notes that have a fingerprint, in order.
func (c *Course) NotesLike(fingerprint string) []string {
	if c.wants != nil {
		ask(c.wants.links, fingerprint)
	}
	c.prints.built.Do(func() {
		c.prints.notes = make(map[string][]string, len(c.byID))
		for id, document := range c.bodies {
			if document.kind == KindNote {
				fingerprint := Fingerprint(document.body)
				c.prints.notes[fingerprint] = append(c.prints.notes[fingerprint], id)
			}
		}
		for _, ids := range c.prints.notes {
			slices.Sort(ids)
		}
	})
	return c.prints.notes[fingerprint]
}

// printIndex is built when a write first needs it, and kept current through small changes.
type printIndex struct {
	built sync.Once
	notes map[string][]string
}

func (p *printIndex) add(id, note string) {
	if p.notes != nil {
		fingerprint := Fingerprint(note)
		p.notes[fingerprint] = insert(p.notes[fingerprint], id, strings.Compare)
	}
}

func (p *printIndex) remove(id, note string) {
	if p.notes == nil {
		return
	}
	fingerprint := Fingerprint(note)
	if p.notes[fingerprint] = extract(p.notes[fingerprint], id, strings.Compare); len(p.notes[fingerprint]) == 0 {
		delete(p.notes, fingerprint)
	}
}
