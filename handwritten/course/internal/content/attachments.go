package content

import (
	"crypto/md5" //nolint:gosec // CouchDB names an attachment's bytes by it.
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Attachment is an entry of a document's _attachments: a picture, a sound or another file.
type Attachment struct {
	Name   string `json:"-"`
	Type   string `json:"content_type"`
	Length int    `json:"length,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Stub says that the store has the bytes. Otherwise they are in Data, or in a static export's file at Path.
	Stub bool   `json:"stub"`
	Data []byte `json:"data,omitzero"`
	Path string `json:"path,omitempty"`
}

// NewAttachment returns the stub of some bytes.
func NewAttachment(name, mediaType string, data []byte) Attachment {
	sum := md5.Sum(data) //nolint:gosec // As above.
	return Attachment{Name: name, Type: mediaType, Length: len(data), Digest: "md5-" + base64.StdEncoding.EncodeToString(sum[:]), Stub: true}
}

// Attachments returns a document's attachments, in order of name.
func Attachments(body string) []Attachment {
	var all []Attachment
	for _, field := range jsondoc.Fields(gjson.Get(body, "_attachments").Raw) {
		entry := gjson.Parse(field.Value)
		a := Attachment{
			Name: field.Name, Type: entry.Get("content_type").Str, Length: int(entry.Get("length").Int()),
			Digest: entry.Get("digest").Str, Stub: true, Path: entry.Get("path").Str,
		}
		if inline := entry.Get("data"); inline.Type == gjson.String {
			if data, err := base64.StdEncoding.DecodeString(inline.Str); err == nil {
				a = NewAttachment(a.Name, a.Type, data)
				a.Data, a.Stub = data, false
			}
		}
		all = append(all, a)
	}
	slices.SortFunc(all, func(a, b Attachment) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// HasAttachment reports whether a document has an attachment of that name.
func HasAttachment(body, name string) bool {
	return jsondoc.Member(gjson.Get(body, "_attachments").Raw, name).Exists()
}

// WithAttachments returns a document with those attachments and no others.
func WithAttachments(body string, attachments []Attachment) string {
	if len(attachments) == 0 {
		return jsondoc.Without(body, "_attachments")
	}
	fields := make([]jsondoc.Field, len(attachments))
	for i, a := range attachments {
		fields[i] = jsondoc.Field{Name: a.Name, Value: jsondoc.Of(a)}
	}
	return jsondoc.With(body, "_attachments", jsondoc.Object(fields...))
}

// identity leaves out the digest of anything but pictures and sound, since CouchDB takes that of a text after compressing it.
func (a Attachment) identity() string {
	if strings.HasPrefix(a.Type, "image/") || strings.HasPrefix(a.Type, "audio/") {
		return a.Name + " " + a.Digest
	}
	return a.Name + " " + strconv.Itoa(a.Length)
}
