// Mcpgo serves the workload through mcp-go, with its input validation on.
package main

import (
	"context"
	"encoding/json"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/tenon/tenon/gen/runtime/peers/internal/workload"
)

func main() {
	s := server.NewMCPServer("mcpgo", "1", server.WithInputSchemaValidation())
	tool := mcp.NewToolWithRawSchema(workload.Tool, "Sends a command.", json.RawMessage(workload.InputSchema()))
	tool.RawOutputSchema = json.RawMessage(workload.OutputSchema)
	s.AddTool(tool, mcp.NewStructuredToolHandler(func(_ context.Context, _ mcp.CallToolRequest, in workload.Input) (workload.Output, error) {
		return workload.Output{UniverseID: in.UniverseID, Applied: true}, nil
	}))
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}
