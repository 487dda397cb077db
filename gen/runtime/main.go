// Package runtime is what generated servers run on: the protocol, the
// transports and the command line.
//
// A program calls [Main], or [Open] to mount the server in its own. A toolset's
// [Constructor] returns a [Module], and its handlers use their context with
// [PrincipalOf], [Progress], [Logger], [ReadResource] and [Ask], and package files.
// They say why they fail with a [Code], or hide it with [Internal]. An
// [Interceptor] wraps them all. Package runtimetest tests them.
//
// Handlers run concurrently. One stdio connection's writes on the same state
// take turns, but slow reads, HTTP clients and other processes do not wait for each other.
package runtime

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/tenon/tenon/gen/runtime/internal/cli"
)

// Main runs the server's command line, and exits. It points [os.Stdout] at
// standard error, so that a handler's stray print cannot corrupt the protocol.
// Unless GOMEMLIMIT or GOGC is set, it collects garbage sooner once the heap is large.
func Main(server Server) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A closed pipe is then an error to report, after which modules are closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if os.Getenv("GOMEMLIMIT") == "" && os.Getenv("GOGC") == "" {
		limitGarbage()
	}
	process := Process{Args: os.Args[1:], Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Stdout = os.Stderr
	os.Exit(Run(ctx, server, process))
}

// Process is what a program has from the operating system. Every field is required.
type Process struct {
	// Args follow the program's name.
	Args   []string
	Getenv func(name string) string
	Stdin  io.Reader
	Stdout io.Writer
	// Stderr must be safe for concurrent use.
	Stderr io.Writer
}

// Run is [Main] for a caller that stays alive. The end of ctx stops the command
// as an interrupt would. The result is the exit code: 0, 1 if the command
// failed, or 2 if the command line is wrong.
func Run(ctx context.Context, server Server, process Process) int {
	return cli.Run(ctx, server.program(), cli.Process(process))
}
