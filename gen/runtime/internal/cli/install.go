package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/install"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

type installFlags struct {
	name            string
	unset           []string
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
		Long: "Add this server, with the flags given here, to a client's configuration. Earlier settings, and all else in the file, are kept.\n" +
			"The clients are " + strings.Join(names, ", ") + ".",
		RunE: func(cmd *cobra.Command, args []string) error {
			index := slices.Index(names, args[0])
			if index < 0 {
				return service.Unknown("client", args[0], names)
			}
			if err := clients[index].CheckName(f.name); err != nil {
				return usagef("--name: %w", err)
			}
			// Making the modules checks their flags, which the client would do out of sight.
			return a.withEngine(a.toolsets, func(e *engine.Engine) error { return a.install(cmd, e, clients[index], f) })
		},
	}
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "Print the entry and the file's path, and write nothing.")
	cmd.Flags().BoolVar(&f.project, "project", false, "Use the client's file in the working directory, not the user's.")
	cmd.Flags().StringVar(&f.name, "name", a.Catalog.Name, "The entry's `NAME`.")
	cmd.Flags().StringSliceVar(&f.unset, "unset", nil, "Take these earlier settings or variables out of the entry, as `db,strict`.")
	return cmd
}

func (a *app) install(cmd *cobra.Command, e *engine.Engine, client install.Client, f installFlags) error {
	path, err := a.configFile(client, f.project)
	if err != nil {
		return err
	}
	config, err := client.Open(path)
	if err != nil {
		return err
	}
	entry, err := a.entry(cmd, e, client, f, config.Args(f.name))
	if err != nil {
		return err
	}
	changed, err := config.Install(entry, f.dryRun)
	if err != nil {
		return err
	}
	if strings.Contains(entry.Command, string(filepath.Separator)+"go-build") {
		fmt.Fprintf(a.Stderr, "warning: %s is a temporary build that Go will delete; use 'go install', then install again\n", entry.Command)
	}
	switch {
	case f.dryRun:
		for name := range entry.Secrets {
			entry.Secrets[name] = "xxxxx"
		}
		alone, err := config.Alone(entry)
		fmt.Fprintf(a.Stdout, "Would merge into %s:\n%s", path, alone)
		return err
	case changed:
		fmt.Fprintf(a.Stdout, "Wrote %s to %s. Restart %s to use it.\n", entry.Name, path, client.Name)
	default:
		fmt.Fprintf(a.Stdout, "%s is already in %s.\n", entry.Name, path)
	}
	a.sayWhatRemains(client, entry, f.project)
	return nil
}

func (a *app) sayWhatRemains(client install.Client, entry install.Entry, project bool) {
	if at := slices.Index(entry.Args, "--profile"); at >= 0 && at+1 < len(entry.Args) {
		fmt.Fprintf(a.Stdout, "It uses the profile %s.\n", entry.Args[at+1])
	}
	if len(entry.Referenced) > 0 {
		fmt.Fprintf(a.Stdout, "Set %s where %s starts: a project's file is shared, so it holds no secret.\n", strings.Join(entry.Referenced, " and "), client.Name)
	}
	approval := client.UserApproval
	if project {
		approval = client.ProjectApproval
	}
	if approval != "" {
		fmt.Fprintln(a.Stdout, approval)
	}
}

func (a *app) configFile(client install.Client, project bool) (string, error) {
	if project && client.ProjectFile == "" {
		return "", usagef("%s has no project file; drop --project", client.Name)
	}
	if project {
		return filepath.Abs(client.ProjectFile)
	}
	home, err := a.environment().Home()
	return client.UserFile(install.Machine{OS: runtime.GOOS, Home: home, Getenv: a.Getenv}), err
}

// ownPath prefers the path that the program was started by: a package manager's link outlives an upgrade, and its target does not.
func ownPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find this program's own path: %w", err)
	}
	started, _ := exec.LookPath(os.Args[0]) // "" is no file
	named, namedErr := os.Stat(started)
	if running, err := os.Stat(executable); err == nil && namedErr == nil && os.SameFile(named, running) {
		return filepath.Abs(started)
	}
	return executable, nil
}
