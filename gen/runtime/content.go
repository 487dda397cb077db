package runtime

// Content is one block of a result or a prompt: [Text], [Image], [Audio] or [Contents].
type Content interface{ isContent() }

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

// Message is one turn of a prompt. Role is "user" or "assistant".
type Message struct {
	Role    string
	Content Content
}

func (Text) isContent()     {}
func (Image) isContent()    {}
func (Audio) isContent()    {}
func (Contents) isContent() {}
