package engine

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Result is what a tool call gave.
type Result struct {
	// Structured is also sent as the first text block.
	Structured json.RawMessage
	Content    []mcp.Content
	IsError    bool
	// Message is a failure in plain words, whatever its shape.
	Message string
}

// Protocol returns the result as go-sdk sends it.
func (r *Result) Protocol() *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{}, IsError: r.IsError}
	if len(r.Structured) > 0 {
		result.StructuredContent = r.Structured
		result.Content = append(result.Content, &mcp.TextContent{Text: string(r.Structured)})
	}
	result.Content = append(result.Content, r.Content...)
	return result
}

// AppendMembers appends the members of the same JSON object, without its braces.
func (r *Result) AppendMembers(buf []byte) []byte {
	buf = append(buf, `"content":[`...)
	if len(r.Structured) > 0 {
		buf = append(wire.AppendString(append(buf, `{"type":"text","text":`...), r.Structured), '}')
	}
	for i, block := range r.Content {
		if i > 0 || len(r.Structured) > 0 {
			buf = append(buf, ',')
		}
		// Blocks hold only strings and bytes, which always encode.
		encoded, _ := block.MarshalJSON()
		buf = append(buf, encoded...)
	}
	buf = append(buf, ']')
	if len(r.Structured) > 0 {
		buf = append(append(buf, `,"structuredContent":`...), r.Structured...)
	}
	if r.IsError {
		buf = append(buf, `,"isError":true`...)
	}
	return buf
}

// oneLine makes JSON fit to stand in a line of UTF-8. A result may carry a
// caller's or a file's text as it came.
func oneLine(value json.RawMessage) json.RawMessage {
	if bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 {
		var compact bytes.Buffer
		if json.Compact(&compact, value) == nil {
			value = compact.Bytes()
		}
	}
	if !utf8.Valid(value) {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	return value
}

const (
	// framing is room for what surrounds a result or one of its blocks.
	framing = 256
	// maxEscape is the size of the longest escape of one byte, such as \u003c.
	maxEscape = 6
)

// oversize returns the size of the reply if that is over limit, and otherwise 0.
func (r *Result) oversize(limit int) int {
	if limit == 0 || len(r.Content) == 0 && 2*maxEscape*len(r.Structured)+framing <= limit {
		return 0
	}
	text := quotedSize(r.Structured)
	// As structured content, its quotes and backslashes need no escape.
	structured := text - bytes.Count(r.Structured, []byte(`"`)) - bytes.Count(r.Structured, []byte(`\`))
	size := framing + text + structured
	for _, block := range r.Content {
		size += framing + blockSize(block)
	}
	if size <= limit {
		return 0
	}
	return size
}

func blockSize(block mcp.Content) int {
	switch block := block.(type) {
	case *mcp.TextContent:
		return quotedSize(block.Text)
	case *mcp.ImageContent:
		return base64.StdEncoding.EncodedLen(len(block.Data))
	case *mcp.AudioContent:
		return base64.StdEncoding.EncodedLen(len(block.Data))
	case *mcp.EmbeddedResource:
		return contentsSize(block.Resource)
	}
	return 0
}

func contentsSize(contents *mcp.ResourceContents) int {
	return quotedSize(contents.URI) + quotedSize(contents.Text) + base64.StdEncoding.EncodedLen(len(contents.Blob))
}

// quotedSize returns the size of text in a JSON string, as encoding/json escapes it.
func quotedSize[T ~string | ~[]byte](text T) int {
	size := len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n':
			size++
		case c < ' ' || c == '<' || c == '>' || c == '&':
			size += maxEscape - 1
		}
	}
	return size
}

func byteSize(size int) string {
	switch {
	case size < 1<<20:
		return fmt.Sprintf("%d bytes", size)
	case size%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%.2f MiB", float64(size)/(1<<20))
}
