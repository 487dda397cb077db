// Gosdk serves the workload through go-sdk's typed API: on stdio, or with
// "serve --http ADDR" through its stateless HTTP handler.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/peers/internal/workload"
)

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "gosdk", Version: "1"}, nil)
	tool := &mcp.Tool{Name: workload.Tool, InputSchema: json.RawMessage(workload.InputSchema()), OutputSchema: json.RawMessage(workload.OutputSchema)}
	mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, in workload.Input) (*mcp.CallToolResult, workload.Output, error) {
		return nil, workload.Output{UniverseID: in.UniverseID, Applied: true}, nil
	})
	if len(os.Args) < 4 {
		if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
			log.Fatal(err)
		}
		return
	}
	listener, err := net.Listen("tcp", os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintf(os.Stderr, "listening on http://%s \n", listener.Addr())
	log.Fatal(http.Serve(listener, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})))
}
