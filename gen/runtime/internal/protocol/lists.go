package protocol

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Every list is one page, in spec order.

var public = mcp.Cacheable{CacheScope: "public"}

func listTools(tools []catalog.Tool) *mcp.ListToolsResult {
	// The list may depend on the client's name.
	return &mcp.ListToolsResult{Cacheable: mcp.Cacheable{CacheScope: "private"}, Tools: Tools(tools)}
}

// Tools returns definitions as tools/list shows them.
func Tools(tools []catalog.Tool) []*mcp.Tool {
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
			Meta: mcp.Meta{},
		}
		if tool.OutputSchema != "" {
			listed[i].OutputSchema = tool.OutputSchema
		}
		wire.Members([]byte(tool.Meta), func(key, value []byte) { listed[i].Meta[string(key)] = json.RawMessage(value) })
	}
	return listed
}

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

func listResources(toolsets []*catalog.Toolset) *mcp.ListResourcesResult {
	result := &mcp.ListResourcesResult{Cacheable: public, Resources: []*mcp.Resource{}}
	for _, toolset := range toolsets {
		for _, r := range toolset.Resources {
			if r = withoutQuery(r); !isTemplate(r) {
				result.Resources = append(result.Resources,
					&mcp.Resource{Name: r.Name, Title: r.Title, Description: r.Description, URI: r.URI, MIMEType: r.MIMEType})
			}
		}
	}
	return result
}

func listTemplates(toolsets []*catalog.Toolset) *mcp.ListResourceTemplatesResult {
	result := &mcp.ListResourceTemplatesResult{Cacheable: public, ResourceTemplates: []*mcp.ResourceTemplate{}}
	for _, toolset := range toolsets {
		for _, r := range toolset.Resources {
			if r = withoutQuery(r); isTemplate(r) {
				result.ResourceTemplates = append(result.ResourceTemplates,
					&mcp.ResourceTemplate{Name: r.Name, Title: r.Title, Description: r.Description, URITemplate: r.URI, MIMEType: r.MIMEType})
			}
		}
	}
	return result
}

func listPrompts(toolsets []*catalog.Toolset) *mcp.ListPromptsResult {
	result := &mcp.ListPromptsResult{Cacheable: public, Prompts: []*mcp.Prompt{}}
	for _, toolset := range toolsets {
		for _, prompt := range toolset.Prompts {
			listed := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
			for _, argument := range prompt.Arguments {
				listed.Arguments = append(listed.Arguments,
					&mcp.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Required})
			}
			result.Prompts = append(result.Prompts, listed)
		}
	}
	return result
}
