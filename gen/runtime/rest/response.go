package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/fit"
)

const (
	maxResponse = 16 << 20
	// maxFile keeps a picture, in base64, within what a stdio client reads.
	maxFile      = 5 << 20
	maxErrorText = 2000
	maxHeaders   = 12_000
)

// StatusError is a response that says that the request failed.
type StatusError struct {
	Status  int
	message string
}

func (e *StatusError) Error() string { return e.message }

// CodeRefused is the code of a status from 400 to 499 that has no better one.
const CodeRefused runtime.Code = "api_refused"

// Unwrap gives the failure's code. The API's own failures have none, and so are logged.
func (e *StatusError) Unwrap() error {
	switch {
	case e.Status == http.StatusNotFound:
		return runtime.CodeNotFound
	case e.Status == http.StatusTooManyRequests:
		return runtime.CodeRateLimited
	case e.Status >= http.StatusBadRequest && e.Status < http.StatusInternalServerError:
		return CodeRefused
	}
	return nil
}

// response is an API's answer, with no secret in it.
type response struct {
	op       *Operation
	status   int
	headers  map[string]string
	warnings []string
	// A body is either text, which is compact if it is JSON, or a file.
	text   string
	isJSON bool
	file   runtime.Content
	data   []byte
	// offset is where the caller asked to go on from, or -1.
	offset int
	whole  bool
}

func (r *request) read(ctx context.Context, answer *http.Response, data []byte) (*response, error) {
	out := &response{op: r.op, status: answer.StatusCode, headers: r.reported(answer.Header), warnings: r.warnings, offset: -1, whole: ctx.Value(wholeKey{}) != nil}
	if offset := r.arguments[r.op.Offset]; r.op.Offset != "" && offset.Exists() {
		out.offset = int(max(0, offset.Int()))
	}
	redirected := out.status >= http.StatusMultipleChoices && out.status != http.StatusNotModified
	if redirected && out.headers["Location"] != "" {
		out.warn("the API redirects to %s, which was not followed", fit.Text(out.headers["Location"], 200))
	}
	out.setBody(data, answer.Header.Get("Content-Type"), r.keys.redactor)
	// See Other is how a write that was carried out points to its outcome.
	if out.status >= http.StatusBadRequest || redirected && !r.op.reads() && out.status != http.StatusSeeOther {
		return nil, &StatusError{out.status, r.failure(answer, out)}
	}
	return out, nil
}

func (r *response) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// secretHeaders are never reported, even if the API's description lists them.
var secretHeaders = []string{"set-cookie", "authorization"}

// reported returns the headers that tell the model what to do next.
func (r *request) reported(header http.Header) map[string]string {
	reported, seen, room := map[string]string{}, slices.Clone(secretHeaders), maxHeaders
	for _, name := range append([]string{"Location", "Link", "Retry-After"}, r.op.Headers...) {
		if values := header.Values(name); len(values) > 0 && room > 0 && !slices.Contains(seen, strings.ToLower(name)) {
			reported[name] = fit.Text(strings.ToValidUTF8(r.keys.redact(strings.Join(values, ", ")), "\uFFFD"), max(room/2, 100))
			seen, room = append(seen, strings.ToLower(name)), room-len(name)-len(reported[name])
		}
	}
	return reported
}

func (r *request) failure(answer *http.Response, out *response) string {
	message := fmt.Sprintf("%s answered %s", r.op, r.keys.redact(answer.Status))
	switch wait, said := retryAfter(answer.Header); {
	case out.status < http.StatusBadRequest:
		message += ", a redirect that a write does not follow, so do not take the change as made"
	case out.status == http.StatusUnauthorized || out.status == http.StatusForbidden && !said:
		message += r.keys.hint()
	case said:
		message += fmt.Sprintf("; try again in %.0f s", math.Ceil(wait.Seconds()))
	case out.status >= http.StatusInternalServerError && out.status != http.StatusServiceUnavailable:
		message += r.op.mayHaveRun()
	}
	if out.text != "" {
		message += ": " + fit.Text(out.text, maxErrorText)
	}
	for _, name := range slices.Sorted(maps.Keys(out.headers)) {
		message += "\n" + name + ": " + out.headers[name]
	}
	// What was not sent may be why the API refused.
	for _, warning := range fit.Messages(r.warnings, maxWarnings) {
		message += "\n" + warning
	}
	return message
}

func (k *keyring) hint() string {
	switch {
	case len(k.unset) == 0:
		return ""
	case len(k.set) > 0:
		return " (it carried the credential from " + strings.Join(k.set, " and ") + ", and none from " + strings.Join(k.unset, " or ") + ", which is not set)"
	}
	return " (credentials come from " + strings.Join(k.unset, " or ") + ", which is not set)"
}

// IsText reports whether a media type's content is text.
func IsText(contentType string) bool {
	kind, subtype, _ := strings.Cut(essence(contentType), "/")
	subtype = strings.TrimPrefix(subtype[strings.LastIndex(subtype, "+")+1:], "x-")
	format := FormatOf(contentType)
	return kind == "text" || (format != Raw && format != Multipart) ||
		slices.Contains([]string{"xml", "yaml", "toml", "sdp", "sql", "graphql", "javascript", "jwt", "pem-file"}, subtype)
}

// IsFile reports whether a media type's content is never text.
func IsFile(contentType string) bool {
	kind, subtype, _ := strings.Cut(essence(contentType), "/")
	return slices.Contains([]string{"image", "audio", "video", "font"}, kind) && !strings.HasSuffix(subtype, "xml") ||
		slices.Contains([]string{"pdf", "zip", "gzip", "x-tar"}, subtype)
}

func (r *response) setBody(data []byte, contentType string, secrets redactor) {
	if len(data) == 0 {
		return
	}
	size := humanize.IBytes(uint64(len(data)))
	overLimit := len(data) > maxResponse
	if overLimit {
		size = "over " + humanize.IBytes(maxResponse)
	}
	isText := IsText(contentType) || !IsFile(contentType) && charset(contentType) != "" && charset(contentType) != "binary"
	if !isText && !IsFile(contentType) {
		contentType = cmp.Or(sniff(data, overLimit), contentType, "application/octet-stream")
		isText = IsText(contentType)
	}
	if !isText {
		r.setFile(data, essence(contentType), size, secrets)
		return
	}
	if overLimit {
		data = data[:runeStart(data, maxResponse)]
		r.warn("the response has %s, and only that much was read", size)
	}
	text, readAs, err := files.Text(data, charset(contentType))
	if err != nil {
		text, readAs = strings.ToValidUTF8(string(data), "\uFFFD"), "UTF-8"
	}
	if readAs != "" {
		r.warn("the response is not in the encoding that it declares, if any, and was read as %s", readAs)
	}
	r.text = secrets.redact(text)
	var compact bytes.Buffer
	if start := strings.TrimSpace(r.text); FormatOf(contentType) == JSON || strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		if r.isJSON = json.Compact(&compact, []byte(r.text)) == nil; r.isJSON {
			r.text = compact.String()
		}
	}
}

// sniff returns the type of content whose own says neither text nor file, or "".
func sniff(data []byte, cut bool) string {
	if sniffed := http.DetectContentType(data); IsFile(sniffed) && !utf8.Valid(data) {
		return sniffed
	}
	if cut {
		data = data[:runeStart(data, len(data)-1)]
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return "text/plain"
	}
	return ""
}

func runeStart[T string | []byte](text T, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

func (r *response) setFile(data []byte, contentType, size string, secrets redactor) {
	if len(data) > maxFile {
		r.warn("the response is %s of %s, over the limit of %s for a file, and was left out", size, contentType, humanize.IBytes(maxFile))
		return
	}
	// Any bytes may hold a short one by chance.
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(s spelling) bool { return len(s.text) < shortSecret })
	if text := string(data); secrets.redact(text) != text {
		r.warn("the response is %s of %s, and was left out because it holds a credential", size, contentType)
		return
	}
	r.data = data
	r.warn("the response is %s of %s, which comes as content beside this", size, contentType)
	switch kind, _, _ := strings.Cut(contentType, "/"); kind {
	case "image":
		r.file = runtime.Image{MIMEType: contentType, Data: data}
	case "audio":
		r.file = runtime.Audio{MIMEType: contentType, Data: data}
	default:
		r.file = runtime.Contents{URI: "response:" + escapeExcept(r.op.Path, "/"), MIMEType: contentType, Blob: data}
	}
}

// inline gives the file as text, to a handler that reads the response itself.
func (r *response) inline() {
	r.text = base64.StdEncoding.EncodeToString(r.data)
	r.warnings[len(r.warnings)-1] = "the response is binary, so text holds it in base64"
}
