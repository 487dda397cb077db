package engine

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Module is a runtime.Module with its name, and with its table's results in
// the protocol's types. The fields are documented there.
type Module struct {
	Name string
	// Toolset is nil for a service.
	Toolset   *catalog.Toolset
	Tools     map[string]ToolFunc
	Resources map[string]Resource
	Prompts   map[string]Prompt
	Fail      func(ctx context.Context, tool string, arguments []byte, message string, err error) (json.RawMessage, error)

	Routes  func(mux *http.ServeMux)
	Origins []string
	Ready   func(ctx context.Context) error
	Check   func(ctx context.Context) []Finding
	Backup  func(ctx context.Context, w io.Writer) error
	Restore func(ctx context.Context, r io.Reader, replace bool, others func() error) error
	IsEmpty func(ctx context.Context) (bool, error)
	Close   func() error

	Identity    func(ctx context.Context) ([]string, error)
	Elsewhere   string
	Environment []string
}

// Scope returns what a caller needs by default to read from the module, or else to write to it.
func (m *Module) Scope(readOnly bool) string {
	if readOnly {
		return m.Name + ":read"
	}
	return m.Name + ":write"
}

// Job is a runtime.Call, whose fields are documented there.
type Job struct {
	State          string
	Warnings       []string
	WarningsListed bool
	Secrets        []string
	Run            func(ctx context.Context) (Result, error)
}

// ToolFunc decodes a tool's arguments.
type ToolFunc func(arguments []byte, opts codec.Options) (Job, error)

// Resource serves a resource or a template.
type Resource struct {
	Read     func(parameters []byte) (Job, error)
	Watch    func(ctx context.Context, parameters []byte, changed func()) error
	List     func(ctx context.Context) ([]*mcp.ResourceLink, error)
	Complete map[string]Completer
}

// Prompt serves a prompt.
type Prompt struct {
	Get      func(arguments []byte) (Job, error)
	Complete map[string]Completer
}

// Completer lists the values of one parameter.
type Completer func(ctx context.Context, prefix string) ([]string, error)

// Finding is one line of the doctor command's report.
type Finding struct {
	Subject string
	OK      bool
	Detail  string
	Fix     string
}
