package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Format is how a media type's bodies are made from a JSON value.
type Format int

// The formats. A body that is Raw is sent as it was given.
const (
	Raw Format = iota
	JSON
	JSONLines
	Form
	Multipart
)

// FormatOf returns a media type's format.
func FormatOf(contentType string) Format {
	name := essence(contentType)
	switch _, subtype, _ := strings.Cut(name, "/"); {
	case name == "application/x-www-form-urlencoded":
		return Form
	case strings.HasPrefix(name, "multipart/"):
		return Multipart
	case slices.ContainsFunc([]string{"ndjson", "jsonl", "json-seq", "stream+json", "ldjson"}, func(word string) bool { return strings.Contains(subtype, word) }):
		return JSONLines
	case strings.HasSuffix(subtype, "json") || strings.Contains(subtype, "json-"):
		return JSON
	}
	return Raw
}

// essence returns a media type without its parameters.
func essence(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func charset(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType) // a malformed type has no charset
	return parameters["charset"]
}

func (r *request) encodeBody(ctx context.Context) (err error) {
	body := &r.op.Body
	value := r.complete(r.omit(r.arguments[body.Argument], "", body.Omit))
	if !value.Exists() && FormatOf(body.ContentType) == Form {
		value = gjson.Parse("{}") // servers look for a form's type even when it has no fields
	} else if !value.Exists() {
		return nil
	}
	contentType := cmp.Or(body.ContentType, "application/json")
	switch format := FormatOf(contentType); {
	case format != Multipart && slices.Contains(body.Files, body.Argument):
		var file upload
		file, err = readUpload(ctx, value, contentType)
		r.body, contentType = file.data, file.contentType
	case format == JSON:
		r.body = []byte(value.Raw)
	case format == JSONLines && value.Type == gjson.JSON:
		for _, item := range value.Array() {
			if strings.Contains(contentType, "json-seq") {
				r.body = append(r.body, '\x1e')
			}
			r.body = append(append(r.body, item.Get("@ugly").Raw...), '\n')
		}
	case format == Form && value.IsObject():
		r.body, err = r.form(value)
	case format == Multipart:
		contentType, err = r.encodeParts(ctx, value)
	case value.Type != gjson.Null:
		r.body, err = encodeText(text(value), charset(contentType))
	}
	if err != nil {
		return runtime.CodeInvalidArguments.Errorf("/%s: %w", body.Argument, err)
	}
	r.header.Set("Content-Type", contentType)
	return nil
}

func encodeText(text, charset string) ([]byte, error) {
	encoding, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	if err == nil {
		text, err = encoding.NewEncoder().String(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the API takes text in %s, in which this cannot be written", charset)
	}
	return []byte(text), nil
}

// omit returns the value at a pointer without what the patterns lead to.
func (r *request) omit(value gjson.Result, at string, patterns []string) gjson.Result {
	if len(patterns) == 0 || value.Type != gjson.JSON {
		return value
	}
	var kept []string
	for key, item := range value.ForEach {
		step := "/" + codec.PointerToken(key.String())
		var inner []string
		for _, pattern := range patterns {
			if first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "/"), "/"); pattern != "" && (first == "*" || sets(step[1:], first)) {
				inner = append(inner, pattern[1+len(first):])
			}
		}
		switch {
		case slices.Contains(inner, ""):
			r.warnings = append(r.warnings, "/"+r.op.Body.Argument+at+step+" cannot be set, and was not sent")
		case value.IsObject():
			kept = append(kept, key.Raw+":"+r.omit(item, at+step, inner).Raw)
		default:
			kept = append(kept, r.omit(item, at+step, inner).Raw)
		}
	}
	if value.IsObject() {
		return gjson.Parse("{" + strings.Join(kept, ",") + "}")
	}
	return gjson.Parse("[" + strings.Join(kept, ",") + "]")
}

// complete adds the fields that are fixed, or are credentials, in place of any that the caller gave.
func (r *request) complete(value gjson.Result) gjson.Result {
	var own, names []string
	for _, field := range r.op.Body.Fields {
		if !field.isFixed() {
			continue
		}
		names = append(names, "/"+codec.PointerToken(field.Name))
		if fixed := r.value(&field); fixed.Exists() {
			key, _ := json.Marshal(field.Name) // a string always marshals
			own = append(own, string(key)+":"+fixed.Raw)
		}
	}
	if value = r.omit(value, "", names); len(own) == 0 || value.Exists() && !value.IsObject() {
		return value
	}
	for key, item := range value.ForEach {
		own = append(own, key.Raw+":"+item.Raw)
	}
	return gjson.Parse("{" + strings.Join(own, ",") + "}")
}

func (b *Body) field(name string) *Parameter {
	if i := slices.IndexFunc(b.Fields, func(p Parameter) bool { return p.Name == name }); i >= 0 {
		return &b.Fields[i]
	}
	return &Parameter{Name: name}
}

// content is a field's item in the field's media type: by default JSON for an object, and otherwise plain text.
func (p *Parameter) content(item gjson.Result) (content, contentType string) {
	contentType, _, _ = strings.Cut(p.ContentType, ",")
	if item.Type == gjson.JSON && contentType == "" {
		contentType = "application/json"
	}
	if FormatOf(contentType) == JSON {
		return item.Raw, contentType
	}
	return text(item), contentType
}

// contents returns a field's items, but keeps a list whole that is said to be JSON.
func (p *Parameter) contents(value gjson.Result) []gjson.Result {
	if FormatOf(p.ContentType) == JSON {
		return []gjson.Result{value}
	}
	return items(value)
}

// fields returns a form's, and warns of what they hold that a form cannot say, since the caller may mean to clear it.
func (r *request) fields(form gjson.Result) ([]member, error) {
	var visit func(at string, value gjson.Result)
	visit = func(at string, value gjson.Result) {
		if value.Type == gjson.Null || value.Raw == "[]" || value.Raw == "{}" {
			r.notSent(at, value, "a form")
		} else if value.Type == gjson.JSON {
			for key, item := range value.ForEach {
				visit(at+"/"+codec.PointerToken(key.String()), item)
			}
		}
	}
	for key, value := range form.ForEach {
		field := r.op.Body.field(key.Str)
		if field.Style != "" {
			if err := field.checkKeys(value, r.op.Body.Fields); err != nil {
				return nil, fmt.Errorf("%s: %w", key.Str, err)
			}
		}
		if field.Style != "" && field.Style != "json" || value.Type == gjson.Null || value.Raw == "[]" && FormatOf(field.ContentType) != JSON {
			visit("/"+r.op.Body.Argument+"/"+codec.PointerToken(key.Str), value)
		}
	}
	return members(form), nil
}

func (r *request) form(value gjson.Result) ([]byte, error) {
	fields, err := r.fields(value)
	var pairs []string
	for _, m := range fields {
		field := r.op.Body.field(m.key)
		if field.Style != "" {
			pairs = append(pairs, field.encoded(m.value)...)
			continue
		}
		for _, item := range field.contents(m.value) {
			content, _ := field.content(item)
			pairs = append(pairs, escape(m.key)+"="+escape(content))
		}
	}
	return []byte(strings.Join(pairs, "&")), err
}

func (r *request) encodeParts(ctx context.Context, value gjson.Result) (contentType string, err error) {
	if !value.IsObject() {
		return "", errors.New("a multipart body must be an object")
	}
	fields, err := r.fields(value)
	if err != nil {
		return "", err
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for _, m := range fields {
		if err := r.op.Body.writeField(ctx, parts, m); err != nil {
			return "", fmt.Errorf("%s: %w", m.key, err)
		}
	}
	err = parts.Close()
	r.body = body.Bytes()
	return r.op.Body.ContentType + "; boundary=" + parts.Boundary(), err
}

// dispositionEscapes are those of browsers, which servers expect.
var dispositionEscapes = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, `\\`)

func (b *Body) writeField(ctx context.Context, parts *multipart.Writer, m member) error {
	field, holdsFiles := b.field(m.key), slices.Contains(b.Files, m.key)
	write := func(name string, content upload) {
		header, disposition := textproto.MIMEHeader{}, `form-data; name="`+dispositionEscapes.Replace(name)+`"`
		for key, value := range field.Headers {
			header.Set(key, value)
		}
		if content.name != "" {
			disposition += `; filename="` + dispositionEscapes.Replace(content.name) + `"`
		}
		if header.Set("Content-Disposition", disposition); content.contentType != "" {
			header.Set("Content-Type", content.contentType)
		}
		part, _ := parts.CreatePart(header) // writing to memory cannot fail
		_, _ = part.Write(content.data)
	}
	values := field.contents(m.value)
	if holdsFiles {
		values = items(m.value)
	} else if field.Style != "" {
		for _, pair := range field.pairs(m.value, verbatim) {
			write(pair.name, upload{data: []byte(pair.value)})
		}
		return nil
	}
	for _, item := range values {
		if !holdsFiles || !isUpload(item) {
			content, contentType := field.content(item)
			write(m.key, upload{data: []byte(content), contentType: contentType})
			continue
		}
		file, err := readUpload(ctx, item, field.ContentType)
		if err != nil {
			return err
		}
		file.name = cmp.Or(file.name, m.key)
		write(m.key, file)
	}
	return nil
}
