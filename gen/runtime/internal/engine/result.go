package engine

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/redact"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Result is what a call gave. Its method decides which fields are set.
type Result struct {
	// Structured is a tool's JSON, also sent as the first text block, before Content.
	Structured json.RawMessage
	Content    []mcp.Content
	// Warnings are those of a tool's arguments that its handler did not list. They are sent as the last text block.
	Warnings []string
	// Failure is set if the tool failed, whatever the shape.
	Failure *Failure

	Contents   *mcp.ResourceContents
	Links      []*mcp.ResourceLink
	Messages   []*mcp.PromptMessage
	Completion *mcp.CompletionResultDetails
}

// FailureKey is the member of a failed result's _meta that holds its code and id.
const FailureKey = "tenon/failure"

func (r *Result) failureMeta() bool {
	return r.Failure != nil && (r.Failure.Code != "" || r.Failure.ID != "")
}

// blocks returns those that follow the structured result's.
func (r *Result) blocks() []mcp.Content {
	if len(r.Warnings) == 0 {
		return r.Content
	}
	return append(slices.Clip(r.Content), &mcp.TextContent{Text: "Warnings:\n" + strings.Join(r.Warnings, "\n")})
}

// Protocol returns a tool's result as go-sdk sends it.
func (r *Result) Protocol() *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{}, IsError: r.Failure != nil}
	if r.failureMeta() {
		result.Meta = mcp.Meta{FailureKey: r.Failure}
	}
	if len(r.Structured) > 0 {
		result.StructuredContent = r.Structured
		result.Content = append(result.Content, &mcp.TextContent{Text: string(r.Structured)})
	}
	result.Content = append(result.Content, r.blocks()...)
	return result
}

// AppendMembers appends the members of the same JSON object, without its braces. Meta, unless empty, is more members of its _meta.
func (r *Result) AppendMembers(buf, meta []byte) []byte {
	if r.failureMeta() {
		failure, _ := json.Marshal(r.Failure) // only strings
		meta = bytes.TrimSuffix(fmt.Appendf(nil, "%q:%s,%s", FailureKey, failure, meta), []byte(","))
	}
	if len(meta) > 0 {
		buf = append(append(append(buf, `"_meta":{`...), meta...), "},"...)
	}
	buf = append(buf, `"content":[`...)
	if len(r.Structured) > 0 {
		buf = append(wire.AppendString(append(buf, `{"type":"text","text":`...), r.Structured), '}')
	}
	for i, block := range r.blocks() {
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
	if r.Failure != nil {
		buf = append(buf, `,"isError":true`...)
	}
	return buf
}

// redact masks the secrets in the result's text.
func (r *Result) redact(redactor *redact.Redactor) error {
	if redactor == nil {
		return nil
	}
	if masked := redactor.Result(r.Structured); !bytes.Equal(masked, r.Structured) {
		if !json.Valid(masked) {
			return InternalError.Errorf("the result holds a secret outside any string")
		}
		r.Structured = masked
	}
	for _, block := range r.allBlocks() {
		switch block := block.(type) {
		case *mcp.TextContent:
			block.Text = redactor.ResultText(block.Text)
		case *mcp.EmbeddedResource:
			block.Resource.Text = redactor.ResultText(block.Resource.Text)
		case *mcp.ResourceLink:
			redactLink(block, redactor)
		}
	}
	for _, link := range r.Links {
		redactLink(link, redactor)
	}
	if r.Completion != nil {
		for i, value := range r.Completion.Values {
			r.Completion.Values[i] = redactor.ResultText(value)
		}
	}
	return nil
}

func redactLink(link *mcp.ResourceLink, redactor *redact.Redactor) {
	for _, text := range []*string{&link.URI, &link.Name, &link.Title, &link.Description} {
		*text = redactor.ResultText(*text)
	}
}

// allBlocks returns what a tool, a resource or a prompt gave, but for Structured.
func (r *Result) allBlocks() []mcp.Content {
	blocks := slices.Clip(r.blocks())
	if r.Contents != nil {
		blocks = append(blocks, &mcp.EmbeddedResource{Resource: r.Contents})
	}
	for _, message := range r.Messages {
		blocks = append(blocks, message.Content)
	}
	return blocks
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
	blocks := r.allBlocks()
	if limit == 0 || len(blocks) == 0 && 2*maxEscape*len(r.Structured)+framing <= limit {
		return 0
	}
	text := quotedSize(r.Structured)
	// As structured content, its quotes and backslashes need no escape.
	structured := text - bytes.Count(r.Structured, []byte(`"`)) - bytes.Count(r.Structured, []byte(`\`))
	size := framing + text + structured
	for _, block := range blocks {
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
		contents := block.Resource
		return quotedSize(contents.URI) + quotedSize(contents.Text) + base64.StdEncoding.EncodedLen(len(contents.Blob))
	case *mcp.ResourceLink:
		return quotedSize(block.URI + block.Name + block.Title + block.Description)
	}
	return 0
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
