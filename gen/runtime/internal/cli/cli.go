// Package cli is the command line of every generated server. Start at [Run].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// Process is what a program has from the operating system.
type Process struct {
	Args   []string
	Getenv func(name string) string
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// app is one run of the command line.
type app struct {
	service.Program
	Process
	settings
	// started is whether the command line was read, so that an error is the command's own.
	started bool
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command. It returns 0, 1 if the command failed, or 2 if the command line is wrong.
func Run(ctx context.Context, program service.Program, process Process) int {
	a := &app{Program: program, Process: process}
	root, err := a.root()
	failed := root
	if err == nil {
		failed, err = root.ExecuteContextC(ctx)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintf(a.Stderr, "%s: %s\n", a.Catalog.Name, a.redact(strings.TrimSpace(err.Error())))
	if !a.started {
		fmt.Fprintf(a.Stderr, "Run '%s --help' for usage.\n", failed.CommandPath())
	}
	_, badSetting := errors.AsType[service.SettingError](err)
	if _, wrong := errors.AsType[usageError](err); wrong || badSetting || !a.started {
		return 2
	}
	return 1
}

func (a *app) root() (*cobra.Command, error) {
	name := a.Catalog.Name
	root := &cobra.Command{
		Use: name,
		Long: fmt.Sprintf("%s is an MCP server. Add it to a client with '%[1]s install', or try a tool with '%[1]s call'.\n"+
			"Settings are also read from the environment: --log-level is %s.", name, a.envName("log-level")),
		Version:           a.Catalog.Version + revision(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.configure,
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprint(a.Stderr, cmd.UsageString())
			return usagef("name a command; a client starts '%s serve'", name)
		},
	}
	root.SetArgs(append([]string{}, a.Args...)) // cobra reads os.Args in place of nil
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(a.serveCommand(), a.callCommand(), a.readCommand(), a.promptCommand(), a.toolsCommand(),
		a.installCommand(), a.doctorCommand(), a.backupCommand(), a.restoreCommand())
	root.InitDefaultCompletionCmd()
	refuseUnknownShells(root)
	return root, a.declare(root)
}

// refuseUnknownShells keeps cobra from printing its help as if it were the script.
func refuseUnknownShells(root *cobra.Command) {
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, args []string) error {
		var shells []string
		for _, shell := range cmd.Commands() {
			shells = append(shells, shell.Name())
		}
		if len(args) == 0 {
			return usagef("name a shell: %s", strings.Join(shells, ", "))
		}
		return service.Unknown("shell", args[0], shells)
	}
}

// revision names the commit that the program was built from, if Go recorded it.
func revision() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return ""
	}
	return " (" + info.Main.Version + ")"
}

// withService opens the toolsets, runs use, and closes them.
func (a *app) withService(settings service.Settings, use func(*service.Service) error) error {
	opened, err := service.Open(a.Program, settings)
	if err != nil {
		return err
	}
	err = use(opened)
	return errors.Join(err, opened.Shutdown(context.Background()))
}

// withEngine is withService for a command that makes its own calls.
func (a *app) withEngine(toolsets []*catalog.Toolset, use func(*engine.Engine) error) error {
	return a.withService(a.serviceSettings(toolsets), func(opened *service.Service) error { return use(opened.CommandLine()) })
}

// redact masks the secrets among the settings.
func (a *app) redact(text string) string {
	return service.Redactor(a.Catalog, a.specFlagValues()).String(text)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// takes checks the number of a command's arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return fmt.Errorf("an argument is missing; the form is: %s", cmd.UseLine())
		}
		if len(args) > most {
			return fmt.Errorf("unexpected argument %.100q; the form is: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
