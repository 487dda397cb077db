package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/stdio"
)

// stdioMaxResult is the size of the buffer that most clients read a line into.
const stdioMaxResult = 10 << 20

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Serve MCP on standard input and output", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveStdio(cmd.Context(), 0) },
	}
}

func (a *app) serveStdio(ctx context.Context, maxHeavy int) error {
	opts := engine.Options{
		LocalPaths: true, MaxResult: cmp.Or(int(a.maxResult), stdioMaxResult),
		// The connection bounds the calls that wait.
		MaxHeavy: cmp.Or(maxHeavy, max(4, runtime.GOMAXPROCS(0))), MaxHeavyWaiting: 1 << 20,
	}
	return a.withEngine(a.toolsets, opts, func(e *engine.Engine) error {
		if isTerminal(a.Stdin) {
			fmt.Fprintf(a.Stderr, "%s: waiting for an MCP client on standard input; to try a tool by hand, see '%[1]s call --help'\n", a.Catalog.Name)
		}
		return stdio.Serve(ctx, protocol.New(e), a.Stdin, a.Stdout)
	})
}
