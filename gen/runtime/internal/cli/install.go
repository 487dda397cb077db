package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/install"
)

type installFlags struct {
	name            string
	dryRun, project bool
}

func (a *app) installCommand() *cobra.Command {
	var f installFlags
	clients := install.Clients()
	var names []string
	for _, client := range clients {
		names = append(names, client.Name)
	}
	cmd := &cobra.Command{
		Use: "install CLIENT", Short: "Add this server to a client's configuration", Args: takes(1, 1), ValidArgs: names,
		Long: "Add this server, with the flags given here, to a client's configuration. All else in the file is kept.\nThe clients are " + strings.Join(names, ", ") + ".",
		RunE: func(cmd *cobra.Command, args []string) error {
			index := slices.Index(names, args[0])
			if index < 0 {
				return unknown("client", args[0], names)
			}
			// Making the modules checks their flags, which the client would do out of sight.
			return a.withEngine(a.toolsets, engine.Options{}, func(*engine.Engine) error { return a.install(cmd, clients[index], f) })
		},
	}
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "Print the entry and the file's path, and write nothing.")
	cmd.Flags().BoolVar(&f.project, "project", false, "Use the client's file in the working directory, not the user's.")
	cmd.Flags().StringVar(&f.name, "name", a.Catalog.Name, "The entry's `NAME`.")
	return cmd
}

func (a *app) install(cmd *cobra.Command, client install.Client, f installFlags) error {
	path, err := a.configFile(client, f.project)
	if err != nil {
		return err
	}
	entry, err := a.entry(cmd, f.name)
	if err != nil {
		return err
	}
	changed, err := client.Install(path, entry, f.dryRun)
	if err != nil {
		return err
	}
	if strings.Contains(entry.Command, string(filepath.Separator)+"go-build") {
		fmt.Fprintf(a.Stderr, "warning: %s is a temporary build that Go will delete; use 'go install', then install again\n", entry.Command)
	}
	for _, flag := range a.fromEnvironment {
		fmt.Fprintf(a.Stderr, "warning: %s is set here, but the client may not pass it on; give --%s to put it in the entry\n", a.envName(flag), flag)
	}
	if f.project && !slices.Equal(entry.Args, redacted(entry.Args)) {
		fmt.Fprintf(a.Stderr, "warning: the entry holds a password; keep %s out of version control\n", client.ProjectFile)
	}
	switch {
	case f.dryRun:
		entry.Args = redacted(entry.Args)
		alone, err := client.Merge(nil, entry)
		fmt.Fprintf(a.Stdout, "Would merge into %s:\n%s", path, alone)
		return err
	case changed:
		fmt.Fprintf(a.Stdout, "Wrote %s to %s. Restart %s to use it.\n", entry.Name, path, client.Name)
	default:
		fmt.Fprintf(a.Stdout, "%s is already in %s.\n", entry.Name, path)
	}
	return nil
}

func (a *app) configFile(client install.Client, project bool) (string, error) {
	if project && client.ProjectFile == "" {
		return "", usagef("%s has no project file; drop --project", client.Name)
	}
	if project {
		return filepath.Abs(client.ProjectFile)
	}
	home, err := a.home()
	return client.UserFile(install.Machine{OS: runtime.GOOS, Home: home, Getenv: a.Getenv}), err
}

// entry returns the command that serves with the flags on this command line, from any directory.
func (a *app) entry(cmd *cobra.Command, name string) (install.Entry, error) {
	if strings.TrimSpace(name) == "" {
		return install.Entry{}, usagef("--name is empty")
	}
	executable, err := os.Executable()
	if err != nil {
		return install.Entry{}, fmt.Errorf("cannot find this program's own path: %w", err)
	}
	entry := install.Entry{Name: name, Command: executable, Args: []string{"serve"}}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if cmd.Root().PersistentFlags().Lookup(flag.Name) == nil {
			return
		}
		value, valueErr := a.portableValue(flag)
		err = errors.Join(err, valueErr)
		switch flag.NoOptDefVal {
		case "":
			entry.Args = append(entry.Args, "--"+flag.Name, value)
		case value:
			entry.Args = append(entry.Args, "--"+flag.Name)
		default:
			entry.Args = append(entry.Args, "--"+flag.Name+"="+value)
		}
	})
	return entry, err
}

// portableValue returns a flag's value as it would be typed, with a path made absolute.
func (a *app) portableValue(flag *pflag.Flag) (string, error) {
	value, placeholder := flag.Value.String(), flag.Value.Type()
	switch {
	case flag.Name == "data":
		return a.dataDir()
	case flag.Name == "toolsets":
		return strings.Join(a.toolsetNames, ","), nil
	case value != "" && (placeholder == "FILE" || placeholder == "DIR"):
		return filepath.Abs(value)
	}
	return value, nil
}

// redacted hides the passwords in URLs, even malformed ones.
func redacted(args []string) []string {
	beforeHost, inQuery := regexp.MustCompile(`(://[^:/@]*:).+(@)`), regexp.MustCompile(`(?i)(password=)[^& ]+`)
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = beforeHost.ReplaceAllString(inQuery.ReplaceAllString(arg, "${1}xxxxx"), "${1}xxxxx$2")
	}
	return args
}
