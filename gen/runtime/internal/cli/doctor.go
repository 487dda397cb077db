package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// checkTimeout bounds all modules' checks, which run side by side.
const checkTimeout = 20 * time.Second

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say what the toolsets can reach, and how to fix what they cannot", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withEngine(a.toolsets, func(e *engine.Engine) error {
				detail := fmt.Sprintf("version %s, %d tools in %s", cmd.Root().Version, len(e.Tools("")), strings.Join(service.ToolsetNames(a.toolsets), ", "))
				return a.report(append([]engine.Finding{{Subject: a.Catalog.Name, OK: true, Detail: detail}}, examine(cmd.Context(), e)...))
			})
		},
	}
}

func examine(ctx context.Context, e *engine.Engine) []engine.Finding {
	checking, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	// A check gets a moment past its deadline to say what it was waiting for.
	waiting, cancelWait := context.WithTimeout(ctx, checkTimeout+2*time.Second)
	defer cancelWait()
	reports := make([]chan []engine.Finding, len(e.Modules))
	for i, module := range e.Modules {
		reports[i] = make(chan []engine.Finding, 2)
		go func() { reports[i] <- check(checking, e, module) }()
		late := []engine.Finding{{Subject: module.Name, Detail: "the check did not finish", Fix: "See that its device or server answers."}}
		context.AfterFunc(waiting, func() { reports[i] <- late })
	}
	var findings []engine.Finding
	for _, report := range reports {
		findings = append(findings, <-report...)
	}
	return findings
}

func check(ctx context.Context, e *engine.Engine, module engine.Module) (findings []engine.Finding) {
	if module.Check == nil {
		return nil
	}
	var panicked error
	defer func() {
		if panicked != nil {
			findings = []engine.Finding{{Subject: module.Name, Detail: panicked.Error()}}
		}
	}()
	defer e.Recover(module.Name, &panicked)
	return module.Check(ctx)
}

func (a *app) report(findings []engine.Finding) error {
	problems := 0
	for _, finding := range findings {
		mark := "ok  "
		if !finding.OK {
			mark = "FAIL"
			problems++
		}
		fmt.Fprintf(a.Stdout, "%s  %s: %s\n", mark, a.redact(finding.Subject), a.redact(finding.Detail))
		if finding.Fix != "" {
			fmt.Fprintf(a.Stdout, "      fix: %s\n", a.redact(finding.Fix))
		}
	}
	if problems > 0 {
		return fmt.Errorf("%d of %d checks failed", problems, len(findings))
	}
	return nil
}
