package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

var public, private = mcp.Cacheable{CacheScope: "public"}, mcp.Cacheable{CacheScope: "private"}

// MaxLine is the longest message that every client takes.
const MaxLine = 8 << 20

// envelope is room for what surrounds a list in its reply.
const envelope = 512

// page returns as much of a list as fits in one reply, from the cursor on, and
// the cursor of the rest. Pages are as long as they can be: some clients read only the first.
func page[T any](s *Server, list []T, cursor string, size func(T) int) (_ []T, next string, err error) {
	start := 0
	if cursor != "" {
		if start, err = strconv.Atoi(cursor); err != nil || start < 0 {
			return nil, "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid cursor: send back a nextCursor unchanged, or start again without one"}
		}
	}
	list = list[min(start, len(list)):]
	room := cmp.Or(s.Engine.MaxResult, MaxLine) - envelope
	for i, entry := range list {
		if room -= size(entry) + len(","); room < 0 && i > 0 {
			return list[:i], strconv.Itoa(start + i), nil
		}
	}
	return list, "", nil
}

func encodedSize[T any](entry T) int {
	encoded, _ := json.Marshal(entry) // what cannot be encoded fails when the list is sent
	return len(encoded)
}

// splitTool returns a tool's JSON but for its schemas, which are most of it, and are JSON already.
func splitTool(tool *mcp.Tool) (rest []byte, input, output catalog.JSON) {
	input, _ = tool.InputSchema.(catalog.JSON)
	output, _ = tool.OutputSchema.(catalog.JSON)
	rest, _ = json.Marshal(struct { // the spec's _meta has been scanned, and all else is text
		*mcp.Tool
		InputSchema  any `json:"inputSchema,omitempty"`
		OutputSchema any `json:"outputSchema,omitempty"`
	}{Tool: tool})
	return rest, input, output
}

func toolSize(tool *mcp.Tool) int {
	rest, input, output := splitTool(tool)
	return len(rest) + len(`,"inputSchema":,"outputSchema":`) + len(input) + len(output)
}

const listTools = "tools/list"

// appendTools appends the members of the first page of tools/list. Every client
// asks for it at once, and go-sdk would leave a dozen copies of it in memory.
func (s *Server) appendTools(buf []byte, to engine.Client, meta []byte) []byte {
	result, _ := s.listTools(to, nil) // only a cursor can be wrong
	size := envelope + len(meta)
	for _, tool := range result.Tools {
		size += toolSize(tool)
	}
	buf = slices.Grow(buf, size)
	if meta != nil {
		buf = fmt.Appendf(buf, `"_meta":{%s},`, meta)
	}
	if result.NextCursor != "" {
		buf = fmt.Appendf(buf, `"nextCursor":%q,`, result.NextCursor)
	}
	buf = fmt.Appendf(buf, `"ttlMs":%d,"cacheScope":%q,"tools":[`, result.TTLMs, result.CacheScope)
	for _, tool := range result.Tools {
		rest, input, output := splitTool(tool)
		buf = append(append(append(buf, bytes.TrimSuffix(rest, []byte("}"))...), `,"inputSchema":`...), oneLine(input)...)
		if output != "" {
			buf = append(append(buf, `,"outputSchema":`...), oneLine(output)...)
		}
		buf = append(buf, "},"...)
	}
	return append(bytes.TrimSuffix(buf, []byte(",")), ']')
}

// oneLine is for a catalogue that was written by hand: outside a string, a line break is only white space.
func oneLine(schema catalog.JSON) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(schema), "\n", " "), "\r", " ")
}

func (s *Server) listTools(to engine.Client, params *mcp.ListToolsParams) (_ *mcp.ListToolsResult, err error) {
	result := &mcp.ListToolsResult{Cacheable: private} // it depends on the client
	result.Tools, result.NextCursor, err = page(s, Tools(s.Engine.Tools(to.Name), to.Views), cmp.Or(params, new(mcp.ListToolsParams)).Cursor, toolSize)
	return result, err
}

// Tools returns definitions as tools/list shows them, to a client that shows views or to one that does not.
func Tools(tools []catalog.Tool, views bool) []*mcp.Tool {
	listed := make([]*mcp.Tool, len(tools))
	for i, tool := range tools {
		listed[i] = &mcp.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema,
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint:    tool.Annotations.ReadOnlyHint,
				DestructiveHint: &tool.Annotations.DestructiveHint,
				IdempotentHint:  tool.Annotations.IdempotentHint,
				OpenWorldHint:   &tool.Annotations.OpenWorldHint,
			},
			Meta: engine.MetaOf(tool.Meta), Icons: icons(tool.Icons),
		}
		if tool.OutputSchema != "" {
			listed[i].OutputSchema = tool.OutputSchema
		}
		if views && tool.View != "" {
			// The spec's own _meta.ui may say more, such as the tool's visibility.
			ui := engine.MetaOf(catalog.JSON(wire.Member([]byte(tool.Meta), "ui")))
			ui["resourceUri"] = tool.View
			listed[i].Meta["ui"] = ui
		}
	}
	return listed
}

func icons(declared []catalog.Icon) []mcp.Icon {
	var listed []mcp.Icon
	for _, icon := range declared {
		listed = append(listed, mcp.Icon{Source: icon.Source, MIMEType: icon.MIMEType, Sizes: icon.Sizes, Theme: mcp.IconTheme(icon.Theme)})
	}
	return listed
}

// isView reports whether a resource is the page of an MCP App. Its tools point to it, so it is in no list.
func isView(r catalog.Resource) bool { return strings.HasPrefix(r.URI, "ui://") }

// withoutQuery moves a query that is wholly optional from a resource's URI to
// its description: many clients cannot expand {?a,b}.
func withoutQuery(r catalog.Resource) catalog.Resource {
	path, query, found := strings.Cut(r.URI, "{?")
	names := strings.Split(strings.TrimSuffix(query, "}"), ",")
	needed := func(p catalog.Parameter) bool { return p.Required && slices.Contains(names, p.Name) }
	if found && !slices.ContainsFunc(r.Parameters, needed) {
		r.URI = path
		r.Description = strings.TrimSpace(r.Description + " Optional query: ?" + strings.Join(names, "=…&") + "=…")
	}
	return r
}

func isTemplate(r catalog.Resource) bool { return strings.Contains(r.URI, "{") }

// listResources lists the fixed resources, and then what each template that the caller may read lists of its own.
func (s *Server) listResources(ctx context.Context, req *mcp.ListResourcesRequest) (_ *mcp.ListResourcesResult, err error) {
	result := &mcp.ListResourcesResult{Cacheable: public}
	fixed, found := []*mcp.Resource{}, []*mcp.Resource{}
	for _, toolset := range s.Engine.Toolsets() {
		for _, declared := range toolset.Resources {
			if r := withoutQuery(declared); !isTemplate(r) && !isView(r) {
				fixed = append(fixed, &mcp.Resource{
					Name: r.Name, Title: r.Title, Description: r.Description, URI: r.URI, MIMEType: r.MIMEType, Icons: icons(r.Icons), Meta: engine.MetaOf(r.Meta),
				})
			}
			call := s.Engine.List(declared.URI)
			if call == nil {
				continue
			}
			if result.Cacheable = private; !engine.PrincipalOf(ctx).Allows(call.Scopes()...) {
				continue
			}
			listed, err := run(ctx, req, nil, func(engine.Client) *engine.Call { return call })
			if err != nil {
				return nil, refusal(err, "", requestOf(ctx).Modern())
			}
			for _, link := range listed.Links {
				found = append(found, &mcp.Resource{Name: link.Name, Title: link.Title, Description: link.Description, URI: link.URI, MIMEType: link.MIMEType})
			}
		}
	}
	result.Resources, result.NextCursor, err = page(s, append(fixed, found...), cmp.Or(req.Params, new(mcp.ListResourcesParams)).Cursor, encodedSize)
	return result, err
}

func listTemplates(toolsets []*catalog.Toolset) *mcp.ListResourceTemplatesResult {
	result := &mcp.ListResourceTemplatesResult{Cacheable: public, ResourceTemplates: []*mcp.ResourceTemplate{}}
	for _, toolset := range toolsets {
		for _, r := range toolset.Resources {
			if r = withoutQuery(r); isTemplate(r) && !isView(r) {
				result.ResourceTemplates = append(result.ResourceTemplates, &mcp.ResourceTemplate{
					Name: r.Name, Title: r.Title, Description: r.Description, URITemplate: r.URI, MIMEType: r.MIMEType, Icons: icons(r.Icons), Meta: engine.MetaOf(r.Meta),
				})
			}
		}
	}
	return result
}

func listPrompts(toolsets []*catalog.Toolset) *mcp.ListPromptsResult {
	result := &mcp.ListPromptsResult{Cacheable: public, Prompts: []*mcp.Prompt{}}
	for _, toolset := range toolsets {
		for _, prompt := range toolset.Prompts {
			listed := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description, Icons: icons(prompt.Icons)}
			for _, argument := range prompt.Arguments {
				listed.Arguments = append(listed.Arguments,
					&mcp.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Required})
			}
			result.Prompts = append(result.Prompts, listed)
		}
	}
	return result
}
