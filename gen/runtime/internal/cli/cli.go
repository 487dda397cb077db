// Package cli is the command line of every generated server. Start at [Run].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Program is a server, ready to be given its settings.
type Program struct {
	Catalog *catalog.Server
	// Open makes the modules of some toolsets, and of the services that they share.
	Open func(toolsets []*catalog.Toolset, host Host) ([]engine.Module, error)
}

// Host is what modules are told of their settings.
type Host struct {
	DataDir string
	Logger  *slog.Logger
	Flags   map[string]string
	Strict  bool
}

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
	Program
	Process
	settings
	// started is whether the command line was read, so that an error is the command's own.
	started bool
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command. It returns 0, 1 if the command failed, or 2 if the command line is wrong.
func Run(ctx context.Context, program Program, process Process) int {
	a := &app{Program: program, Process: process}
	root, err := a.root()
	failed := root
	if err == nil {
		failed, err = root.ExecuteContextC(ctx)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintf(a.Stderr, "%s: %s\n", a.Catalog.Name, strings.TrimSpace(err.Error()))
	if !a.started {
		fmt.Fprintf(a.Stderr, "Run '%s --help' for usage.\n", failed.CommandPath())
	}
	if _, wrong := errors.AsType[usageError](err); wrong || !a.started {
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
	root.AddCommand(a.serveCommand(), a.callCommand(), a.readCommand(), a.toolsCommand(),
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
		return unknown("shell", args[0], shells)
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

// withEngine opens the toolsets, runs use, and closes them.
func (a *app) withEngine(toolsets []*catalog.Toolset, opts engine.Options, use func(*engine.Engine) error) (err error) {
	dataDir, err := a.dataDir()
	if err != nil {
		return err
	}
	modules, err := a.Open(toolsets, Host{DataDir: dataDir, Logger: a.logger, Flags: a.specFlagValues(), Strict: a.strict})
	defer func() { err = errors.Join(err, engine.Close(modules)) }()
	if err != nil {
		return usageError{err}
	}
	if opts.Paths != nil {
		opts.Paths.DataDir = dataDir
		opts.Paths.Home, _ = a.home() // without one, "~" is a name like any other
	}
	opts.Logger, opts.Strict, opts.Advertise = a.logger, a.strict, a.advertiser.advertise
	e, err := engine.New(a.Catalog, modules, opts)
	if err != nil {
		return err
	}
	return use(e)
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
