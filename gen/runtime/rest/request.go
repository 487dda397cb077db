package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

type object = map[string]json.RawMessage

func newRequest(ctx context.Context, base string, op Operation, input []byte) (*http.Request, error) {
	var arguments object
	if err := json.Unmarshal(input, &arguments); err != nil {
		return nil, err
	}
	path, query, header := op.Path, url.Values{}, http.Header{"Accept": {"application/json, */*;q=0.5"}}
	var cookies []*http.Cookie
	for _, p := range op.Parameters {
		value := arguments[p.Argument]
		if value == nil || string(value) == "null" {
			continue
		}
		joined := strings.Join(flattened(value), ",")
		switch p.In {
		case "path":
			if joined == "" || joined == "." || joined == ".." {
				return nil, fmt.Errorf("/%s: %q would change the request's path; give a name or an id", p.Argument, joined)
			}
			path = strings.ReplaceAll(path, "{"+p.Name+"}", url.PathEscape(joined))
		case "query":
			addForm(query, p.Name, p.Style, value)
		case "header":
			if strings.ContainsAny(joined, "\r\n\x00") {
				return nil, fmt.Errorf("/%s: a header cannot hold a line break; give one line", p.Argument)
			}
			header.Set(p.Name, joined)
		case "cookie":
			cookies = append(cookies, &http.Cookie{Name: p.Name, Value: url.PathEscape(joined)})
		}
	}
	body, err := encodeBody(op, arguments[op.Body], header)
	if err != nil {
		return nil, fmt.Errorf("/%s: %w", op.Body, err)
	}
	request, err := http.NewRequestWithContext(ctx, op.Method, strings.TrimSuffix(base, "/")+path, body)
	if err != nil {
		return nil, fmt.Errorf("the base URL and %s do not make a valid address", op.Path)
	}
	for name, values := range request.URL.Query() { // those that the path itself has
		query[name] = append(values, query[name]...)
	}
	request.URL.RawQuery, request.Header = query.Encode(), header
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	return request, nil
}

// text returns a string's value, or any other value's JSON.
func text(value json.RawMessage) string {
	s := string(value)
	_ = json.Unmarshal(value, &s) // only a string changes it
	return s
}

// texts returns a list's items, or the one value.
func texts(value json.RawMessage) []string {
	var items []json.RawMessage
	if value[0] != '[' || json.Unmarshal(value, &items) != nil {
		return []string{text(value)}
	}
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = text(item)
	}
	return values
}

var separators = map[string]string{"comma": ",", "space": " ", "pipe": "|"}

// membersOf returns an object's members less the null ones, which a form cannot say. It is nil for any other value.
func membersOf(value json.RawMessage) (members object) {
	if value[0] == '{' && json.Unmarshal(value, &members) == nil {
		maps.DeleteFunc(members, func(_ string, member json.RawMessage) bool { return string(member) == "null" })
	}
	return members
}

// flattened is texts, with an object as its keys and values in turn.
func flattened(value json.RawMessage) (values []string) {
	members := membersOf(value)
	if members == nil {
		return texts(value)
	}
	for _, key := range codec.Keys(members) {
		values = append(values, key, text(members[key]))
	}
	return values
}

func addForm(form url.Values, name, style string, value json.RawMessage) {
	separator, joined := separators[style]
	switch members := membersOf(value); {
	case joined:
		form.Add(name, strings.Join(flattened(value), separator))
	case members == nil:
		form[name] = append(form[name], texts(value)...)
	default:
		for key, member := range members {
			if style == "deepObject" {
				addForm(form, name+"["+key+"]", style, member)
			} else {
				form[key] = append(form[key], texts(member)...)
			}
		}
	}
}

func encodeBody(op Operation, value json.RawMessage, header http.Header) (io.Reader, error) {
	if op.Body == "" || value == nil {
		return http.NoBody, nil
	}
	contentType := cmp.Or(op.ContentType, "application/json")
	header.Set("Content-Type", contentType)
	switch {
	case strings.Contains(contentType, "json"):
		return bytes.NewReader(value), nil
	case strings.HasPrefix(contentType, "application/x-www-form-urlencoded"):
		form := url.Values{}
		addForm(form, op.Body, "", value)
		return strings.NewReader(form.Encode()), nil
	case strings.HasPrefix(contentType, "multipart/"):
		return encodeParts(op, value, header)
	case slices.Contains(op.Files, op.Body):
		data, err := base64.StdEncoding.DecodeString(text(value))
		return bytes.NewReader(data), err
	}
	return strings.NewReader(text(value)), nil
}

func encodeParts(op Operation, value json.RawMessage, header http.Header) (io.Reader, error) {
	members := membersOf(value)
	if members == nil {
		return nil, errors.New("a multipart body must be an object")
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for _, name := range codec.Keys(members) {
		for _, item := range texts(members[name]) {
			if err := writePart(parts, name, item, slices.Contains(op.Files, name)); err != nil {
				return nil, err
			}
		}
	}
	header.Set("Content-Type", parts.FormDataContentType())
	return &body, parts.Close()
}

func writePart(parts *multipart.Writer, name, value string, isFile bool) error {
	if !isFile {
		return parts.WriteField(name, value)
	}
	data, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		return fmt.Errorf("%s must be the file's bytes in base64: %w", name, err)
	}
	part, err := parts.CreateFormFile(name, name)
	if err == nil {
		_, err = part.Write(data)
	}
	return err
}
