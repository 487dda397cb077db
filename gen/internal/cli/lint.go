package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/lint"
	"github.com/tenon/tenon/gen/internal/project"
)

// formatFlag adds --format, and checks it before the command runs.
func formatFlag(command *cobra.Command) *string {
	format := command.Flags().String("format", "text", "how to print findings: "+strings.Join(diag.Formats, ", "))
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(diag.Formats, *format) {
			return usageError{fmt.Errorf("there is no format %q%s", *format, diag.Hint(*format, diag.Formats))}
		}
		return nil
	}
	return format
}

func lintCommand(dir *string) *cobra.Command {
	command := &cobra.Command{Use: "lint", Short: "Find what clients break on, and what each tool costs a model", Args: cobra.NoArgs}
	format := formatFlag(command)
	rules := command.Flags().Bool("rules", false, "describe the rules and how to silence them")
	pedantic := command.Flags().Bool("fail-on-warnings", false, "exit 1 on a warning too")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if *rules {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(lint.Manual()))
			return err
		}
		report := lint.Report{Costs: []lint.Cost{}}
		model, err := project.Load(*dir)
		if findings, ok := errors.AsType[diag.List](err); ok {
			report.Findings = findings
		} else if err != nil {
			return err
		} else {
			report = lint.Run(model)
		}
		if err := report.Print(cmd.OutOrStdout(), *format); err != nil {
			return err
		}
		if report.Findings.HasErrors() || (*pedantic && len(report.Findings) > 0) {
			return errReported
		}
		return nil
	}
	return command
}
