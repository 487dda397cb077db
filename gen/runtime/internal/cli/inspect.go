package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
)

func (a *app) readCommand() *cobra.Command {
	return &cobra.Command{
		Use: "read URI", Short: "Print a resource", Args: takes(1, 1), ValidArgsFunction: a.completeURI,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(a.toolsets, func(e *engine.Engine) error {
				result, err := e.Resource(args[0]).Run(cmd.Context(), engine.Request{})
				if err != nil {
					return err
				}
				return a.printContents(result.Contents)
			})
		},
	}
}

func (a *app) promptCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "prompt [NAME [JSON | @FILE | -]]", Short: "Print a prompt, filled in with the arguments, or list the prompts", Args: takes(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(a.toolsets, func(e *engine.Engine) error {
				if len(args) == 0 {
					return a.printPrompts()
				}
				if _, err := e.FindPrompt(args[0]); err != nil {
					return usagef("%v\nRun '%s prompt' for the list.", err, a.Catalog.Name)
				}
				arguments, err := a.readArguments(cmd.Context(), strings.Join(args[1:], ""))
				if err != nil {
					return usageError{err}
				}
				result, err := e.Prompt(args[0], arguments).Run(cmd.Context(), engine.Request{})
				if err != nil {
					return err
				}
				return a.printMessages(result.Messages, asJSON)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the messages as prompts/get returns them.")
	return cmd
}

func (a *app) printPrompts() error {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	for _, toolset := range a.toolsets {
		for _, prompt := range toolset.Prompts {
			fmt.Fprintf(table, "%s\t%s\n", prompt.Name, engine.FirstSentence(prompt.Description))
		}
	}
	return table.Flush()
}

// printMessages prints a prompt that is one text from the user as that text, and any other as JSON.
func (a *app) printMessages(messages []*mcp.PromptMessage, asJSON bool) error {
	if len(messages) == 1 && messages[0].Role == "user" && !asJSON {
		if text, ok := messages[0].Content.(*mcp.TextContent); ok {
			_, err := fmt.Fprintln(a.Stdout, strings.TrimSuffix(text.Text, "\n"))
			return err
		}
	}
	return a.printValue(map[string][]*mcp.PromptMessage{"messages": append([]*mcp.PromptMessage{}, messages...)})
}

func (a *app) printContents(contents *mcp.ResourceContents) error {
	var err error
	switch {
	case contents.Blob != nil && isTerminal(a.Stdout):
		return fmt.Errorf("the resource is %d bytes of %s; redirect the output to a file", len(contents.Blob), contents.MIMEType)
	case contents.Blob != nil:
		_, err = a.Stdout.Write(contents.Blob)
	case contents.MIMEType == "application/json":
		err = a.printJSON([]byte(strings.TrimSuffix(contents.Text, "\n")))
	default:
		_, err = fmt.Fprintln(a.Stdout, strings.TrimSuffix(contents.Text, "\n"))
	}
	return err
}

func (a *app) toolsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "tools [TOOL]", Short: "List the tools, or print one's definition and examples", Args: takes(0, 1), ValidArgsFunction: a.completeTool,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withEngine(a.toolsets, func(e *engine.Engine) error {
				tools := e.Tools("")
				switch {
				case len(args) == 1:
					found, err := e.FindTool(args[0])
					if err != nil {
						return usageError{err}
					}
					return a.printValue(tools[slices.IndexFunc(tools, func(tool catalog.Tool) bool { return tool.Name == found.Name })])
				case asJSON:
					return a.printValue(map[string][]*mcp.Tool{"tools": protocol.Tools(tools, false)})
				}
				return a.printTools(tools)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print what tools/list returns.")
	return cmd
}

func (a *app) printValue(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return a.printJSON([]byte(strings.TrimSpace(text.String())))
}

func (a *app) printTools(tools []catalog.Tool) error {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	for _, tool := range tools {
		fmt.Fprintf(table, "%s\t%s\n", tool.Name, engine.FirstSentence(tool.Description))
	}
	return table.Flush()
}

func (a *app) completeTool(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, toolset := range a.Catalog.Toolsets {
		for _, tool := range toolset.Tools {
			if len(args) == 0 && strings.HasPrefix(tool.Name, prefix) {
				names = append(names, cobra.CompletionWithDesc(tool.Name, engine.FirstSentence(tool.Description)))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeURI offers each URI as far as its first variable.
func (a *app) completeURI(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var uris []cobra.Completion
	for _, toolset := range a.Catalog.Toolsets {
		for _, resource := range toolset.Resources {
			if fixed, _, _ := strings.Cut(resource.URI, "{"); len(args) == 0 && strings.HasPrefix(fixed, prefix) {
				uris = append(uris, cobra.CompletionWithDesc(fixed, engine.FirstSentence(resource.Description)))
			}
		}
	}
	return uris, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
