package runtime

import "github.com/modelcontextprotocol/go-sdk/mcp"

// Content is one block of a result or a prompt: [Text], [Image], [Audio], [Contents] or [Link].
type Content interface{ block() mcp.Content }

// Text is a block of text.
type Text string

// Image is a picture, such as a PNG.
type Image struct {
	MIMEType string
	Data     []byte
}

// Audio is a sound, such as a WAV.
type Audio struct {
	MIMEType string
	Data     []byte
}

// Contents is what a resource holds: Blob if that is not nil, otherwise Text.
// When a resource is read, an empty URI or MIMEType is filled in by the runtime.
type Contents struct {
	URI      string
	MIMEType string
	Text     string
	Blob     []byte
}

// Link points to a resource, which the client may read if it wants to. URI and Name are required.
type Link struct {
	URI         string
	Name        string
	Title       string
	Description string
	MIMEType    string
}

// Message is one turn of a prompt. Role is "user" or "assistant".
type Message struct {
	Role    string
	Content Content
}

func (t Text) block() mcp.Content     { return &mcp.TextContent{Text: string(t)} }
func (i Image) block() mcp.Content    { return &mcp.ImageContent{MIMEType: i.MIMEType, Data: i.Data} }
func (a Audio) block() mcp.Content    { return &mcp.AudioContent{MIMEType: a.MIMEType, Data: a.Data} }
func (c Contents) block() mcp.Content { return &mcp.EmbeddedResource{Resource: c.bind()} }
func (l Link) block() mcp.Content     { return l.bind() }

func (l Link) bind() *mcp.ResourceLink {
	return &mcp.ResourceLink{URI: l.URI, Name: l.Name, Title: l.Title, Description: l.Description, MIMEType: l.MIMEType}
}

func (c Contents) bind() *mcp.ResourceContents {
	return &mcp.ResourceContents{URI: c.URI, MIMEType: c.MIMEType, Text: c.Text, Blob: c.Blob}
}

func contentsOf(c *mcp.ResourceContents) Contents {
	return Contents{URI: c.URI, MIMEType: c.MIMEType, Text: c.Text, Blob: c.Blob}
}
