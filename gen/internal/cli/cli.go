// Package cli is tenongen's command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/scaffold"
)

// The exit codes.
const (
	exitFailed = 1
	exitUsage  = 2
)

// errReported ends a command that has printed why it failed.
var errReported = errors.New("reported")

// usageError is a wrong command line that cobra's own checks let through.
type usageError struct{ error }

// Run runs one command and returns its exit code: 1 for findings or a failure, 2 for a wrong command line.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	// A run is short and allocates much, so collecting less often saves a third of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	started := false
	root := &cobra.Command{
		Use: "tenongen", Short: "Generate MCP servers in Go from specs", Version: cmp.Or(scaffold.Version(), "(devel)"), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			started = err == nil
			return err
		},
	}
	dir := root.PersistentFlags().StringP("dir", "C", ".", "the project's `folder`")
	root.AddCommand(generateCommand(dir), initCommand(), newCommand(dir), importCommand(dir), lintCommand(dir), diffCommand(dir), packageCommand(dir), schemaCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if _, wrong := errors.AsType[usageError](err); wrong || !started {
		fmt.Fprintf(stderr, "tenongen: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitUsage
	}
	report(stderr, err)
	return exitFailed
}

func report(w io.Writer, err error) {
	if findings, ok := errors.AsType[diag.List](err); ok {
		fmt.Fprintln(w, findings)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(w, "tenongen:", err)
	}
}
