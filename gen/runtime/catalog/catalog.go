// Package catalog describes a server's tools, resources, prompts and
// documentation as plain data. Start at [Server].
//
// It imports nothing, so a program can read a generated catalogue without
// linking a server.
package catalog

// JSON is the text of one JSON value. It marshals as that value, and as null when empty.
type JSON string

// MarshalJSON returns the text itself.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// Server is everything that a spec folder declares.
type Server struct {
	Name         string     `json:"name"`
	Title        string     `json:"title,omitempty"`
	Version      string     `json:"version"`
	Instructions string     `json:"instructions,omitempty"`
	Icons        []Icon     `json:"icons,omitempty"`
	Flags        []Flag     `json:"flags,omitempty"`
	Toolsets     []*Toolset `json:"toolsets"`
}

// Toolset is a group of tools, resources and prompts that is switched on as one.
type Toolset struct {
	Name         string  `json:"name"`
	Title        string  `json:"title,omitempty"`
	Description  string  `json:"description,omitempty"`
	Version      string  `json:"version"`
	Instructions string  `json:"instructions,omitempty"`
	Flags        []Flag  `json:"flags,omitempty"`
	Limits       []Limit `json:"limits,omitempty"`
	// Environment names the variables that its HTTP requests read.
	Environment   []string      `json:"environment,omitempty"`
	Tools         []Tool        `json:"tools"`
	Resources     []Resource    `json:"resources,omitempty"`
	Prompts       []Prompt      `json:"prompts,omitempty"`
	Documentation Documentation `json:"documentation"`
}

// Flag is a command-line setting, also read from the environment.
type Flag struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Type is string, integer, boolean or duration.
	Type    string `json:"type"`
	Default string `json:"default,omitempty"`
	// Placeholder names the value in usage text, as PORT in "--disting PORT".
	Placeholder string `json:"placeholder,omitempty"`
	// Required flags must be given whenever their toolset is opened.
	Required bool `json:"required,omitempty"`
	// Secret keeps the value out of every result, error, log and command line that the server writes.
	Secret bool `json:"secret,omitempty"`
}

// Icon is a picture that a client may show beside a name.
type Icon struct {
	// Source is an https or data URI.
	Source   string   `json:"src"`
	MIMEType string   `json:"mimeType,omitempty"`
	Sizes    []string `json:"sizes,omitempty"`
	// Theme is light, dark, or empty for both.
	Theme string `json:"theme,omitempty"`
}

// Limit is a bound that a toolset's handlers enforce.
type Limit struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Value       int64  `json:"value"`
}

// Tool is one tool's definition.
type Tool struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description"`
	// InputSchema and OutputSchema are the advertised forms: compact, in spec
	// order, with references inlined unless recursive. OutputSchema may be empty.
	InputSchema  JSON        `json:"inputSchema"`
	OutputSchema JSON        `json:"outputSchema,omitempty"`
	Annotations  Annotations `json:"annotations"`
	Examples     []Example   `json:"examples,omitempty"`
	// Meta is the tool's _meta object, if it has one.
	Meta JSON `json:"_meta,omitempty"`
	// Heavy marks a tool that keeps the processor busy, so that a server caps how many run at once.
	Heavy bool `json:"heavy,omitempty"`
	// Overflow tells a caller how to get a result that is too big to send.
	Overflow string `json:"overflow,omitempty"`
	// TimeoutMillis, if not 0, is how long the handler may run before its context is cancelled.
	TimeoutMillis int64 `json:"timeoutMillis,omitempty"`
	// Aliases are former names, which can be called but are not advertised.
	Aliases []string `json:"aliases,omitempty"`
	// Deprecated is also said in Description.
	Deprecated bool `json:"deprecated,omitempty"`
	// View is the URI of the ui:// resource that shows the tool's results.
	View string `json:"view,omitempty"`
	// Scopes are all needed by a caller who has signed in. With none, the toolset's default applies.
	Scopes []string `json:"scopes,omitempty"`
	Icons  []Icon   `json:"icons,omitempty"`
}

// Annotations are the protocol's four hints, always all stated.
type Annotations struct {
	ReadOnlyHint    bool `json:"readOnlyHint"`
	DestructiveHint bool `json:"destructiveHint"`
	IdempotentHint  bool `json:"idempotentHint"`
	OpenWorldHint   bool `json:"openWorldHint"`
}

// Example is a call that is valid against the tool's schemas.
type Example struct {
	Description string `json:"description,omitempty"`
	Input       JSON   `json:"input"`
	Output      JSON   `json:"output,omitempty"`
}

// Resource is a fixed resource, or a template if it has parameters.
type Resource struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description"`
	// URI is fixed, or an RFC 6570 template.
	URI          string      `json:"uri"`
	MIMEType     string      `json:"mimeType"`
	Parameters   []Parameter `json:"parameters,omitempty"`
	Subscribable bool        `json:"subscribable,omitempty"`
	// Meta is the _meta object of the resource and of its contents, if it has one.
	Meta JSON `json:"_meta,omitempty"`
	// Scopes are all needed by a caller who has signed in. With none, the toolset's default applies.
	Scopes []string `json:"scopes,omitempty"`
	Icons  []Icon   `json:"icons,omitempty"`
}

// Prompt is a message template that a user picks.
type Prompt struct {
	Name        string      `json:"name"`
	Title       string      `json:"title,omitempty"`
	Description string      `json:"description"`
	Arguments   []Parameter `json:"arguments,omitempty"`
	// Scopes are all needed by a caller who has signed in. With none, the toolset's default applies.
	Scopes []string `json:"scopes,omitempty"`
	Icons  []Icon   `json:"icons,omitempty"`
}

// Parameter is a variable of a resource template or an argument of a prompt.
type Parameter struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
	// List marks a parameter that takes several values.
	List bool `json:"list,omitempty"`
	// Values are the completions that the spec fixes, from an enum.
	Values []string `json:"values,omitempty"`
}

// Documentation is a toolset's manual.
type Documentation struct {
	Title    string    `json:"title"`
	Version  string    `json:"version"`
	Sections []Section `json:"sections"`
}

// Section is one part of a manual. Body is Markdown, without the heading.
type Section struct {
	ID      string `json:"id"`
	Heading string `json:"heading"`
	Body    string `json:"body"`
}

// Variant describes one alternative of a tagged union or one member of a family.
type Variant struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Attributes are the spec's own labels, such as a category or a role.
	Attributes map[string]string `json:"attributes,omitempty"`
	// Schema is the variant's own, in its advertised form.
	Schema   JSON   `json:"schema,omitempty"`
	Examples []JSON `json:"examples,omitempty"`
	// Fields are the top-level properties, less the tag.
	Fields []Field `json:"fields,omitempty"`
}

// Field is one row of a field table.
type Field struct {
	Name string `json:"name"`
	// Type is in words, such as "array of string".
	Type        string `json:"type"`
	Required    bool   `json:"required"`
	Default     JSON   `json:"default,omitempty"`
	Description string `json:"description,omitempty"`
}
