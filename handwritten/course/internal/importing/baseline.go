package importing

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

// baseline is a document as an import last left it. A part that no longer matches it has been edited since,
// and so has one that was never imported. A note has only a body.
type baseline struct{ body, tags string }

func bodyDigest(kind content.Kind, body string) string {
	if kind == content.KindNote {
		return content.Fingerprint(body)
	}
	return content.Digest(jsondoc.Canonical(jsondoc.Without(body, "_rev", "author", "_attachments")))
}

func tagsDigest(names []string) string {
	return content.Digest(slices.Compact(slices.Sorted(slices.Values(names)))...)
}

// ledger is a course's baselines, and the changes that an import makes to them.
type ledger struct {
	stored  map[string]string
	changes []content.Change
}

func (l *ledger) of(id string) (b baseline) {
	b.body, b.tags, _ = strings.Cut(l.stored[id], " ")
	return b
}

func (l *ledger) set(id string, b baseline) {
	if b != l.of(id) {
		l.changes = append(l.changes, content.Change{ID: id, Baseline: b.body + " " + b.tags})
	}
}

// attach gives a document the wanted attachments, and returns the bytes that the store lacks. Wanted ones that come
// without their bytes are taken from the stored document, or else are missing.
func attach(w storage.Writer, id, body, stored string, wanted []content.Attachment) (updated string, media map[string][]byte, missing bool, err error) {
	held := map[string]content.Attachment{}
	for _, a := range content.Attachments(stored) {
		held[a.Name] = a
	}
	var attachments []content.Attachment
	for _, a := range wanted {
		old, same := held[a.Name]
		if same && a.Data != nil {
			if same, err = holds(w, id, old, a); err != nil {
				return "", nil, false, err
			}
		}
		switch {
		case same:
			attachments = append(attachments, old)
		case a.Data == nil:
			missing = true
		default:
			if media == nil {
				media = map[string][]byte{}
			}
			media[a.Name], a.Data, a.Stub = a.Data, nil, true
			attachments = append(attachments, a)
		}
	}
	if raw := gjson.Get(stored, "_attachments").Raw; raw != "" && media == nil && len(attachments) == len(held) {
		return jsondoc.With(body, "_attachments", raw), nil, missing, nil
	}
	if len(wanted)+len(held) == 0 {
		return body, nil, missing, nil
	}
	return content.WithAttachments(body, attachments), media, missing, nil
}

// holds reports whether a stored attachment has the bytes of a new one.
func holds(w storage.Writer, id string, old, a content.Attachment) (bool, error) {
	switch {
	case old.Type != a.Type || old.Length != a.Length:
		return false, nil
	case old.Data != nil:
		return bytes.Equal(old.Data, a.Data), nil
	case w.Live && old.Digest == a.Digest:
		return true, nil
	}
	// CouchDB's digest of a text is not of its bytes, and earlier releases stored stubs without theirs.
	data, err := w.Media(id, a.Name)
	if errors.Is(err, storage.ErrNoMedia) {
		return false, nil
	}
	return bytes.Equal(data, a.Data), err
}
