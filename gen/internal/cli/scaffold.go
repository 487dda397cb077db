package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/scaffold"
	"github.com/tenon/tenon/gen/internal/specformat"
)

func initCommand() *cobra.Command {
	var module, checkout string
	command := &cobra.Command{
		Use: "init DIR --module PATH", Short: "Make a server project with a sample tool", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if module == "" {
				return usageError{errors.New("--module is needed, as in --module example.com/you/weather")}
			}
			source, err := scaffold.FindSource(cmd.Context(), checkout)
			if err != nil {
				return err
			}
			changes, err := scaffold.Init(args[0], module, source)
			if err != nil {
				return err
			}
			if err := apply(changes, cmd.OutOrStdout()); err != nil {
				return err
			}
			next := "go mod tidy && make test"
			if source.Complete() {
				scaffold.Tidy(cmd.Context(), args[0])
				next = "make test"
			}
			if checkout == "" && source.Checkout != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "go.mod points at %s, the checkout that this tenongen was built from\n", source.Checkout)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "next, in %s: %s\n", args[0], next)
			return nil
		},
	}
	command.Flags().StringVar(&module, "module", "", "the Go module's `path`; its last element names the command")
	command.Flags().StringVar(&checkout, "tenon", "", "use the Tenon checkout in this `folder`, not the generator's own version")
	return command
}

func newCommand(dir *string) *cobra.Command {
	command := &cobra.Command{Use: "new", Short: "Add to a project", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return usageError{errors.New("say what to add, as in: new tool TOOLSET NAME")}
	}}
	command.AddCommand(&cobra.Command{
		Use: "tool TOOLSET NAME", Short: "Add a tool's spec, handler stub and test, and generate", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := scaffold.NewTool(*dir, args[0], args[1])
			if err != nil {
				return err
			}
			return apply(changes, cmd.OutOrStdout())
		},
	})
	return command
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema " + strings.Join(specformat.Kinds, "|"), Short: "Print the JSON Schema of a kind of spec file, for an editor",
		Args: cobra.ExactArgs(1), ValidArgs: specformat.Kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(specformat.Kinds, args[0]) {
				return usageError{fmt.Errorf("there is no kind of file %q%s", args[0], diag.Hint(args[0], specformat.Kinds))}
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), specformat.Format(args[0]).Pretty())
			return err
		},
	}
}
