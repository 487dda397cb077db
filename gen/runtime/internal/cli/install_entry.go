package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/install"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
	"github.com/tenon/tenon/gen/runtime/internal/redact"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// entry returns the command that serves, from any directory, with the earlier entry's settings and then this command line's.
func (a *app) entry(cmd *cobra.Command, e *engine.Engine, client install.Client, f installFlags, earlier []string) (install.Entry, error) {
	serve, _, _ := cmd.Root().Find([]string{"serve"})
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(serve.Flags())
	flags.AddFlagSet(cmd.Root().PersistentFlags())

	command, err := ownPath()
	entry := install.Entry{Name: f.name, Command: command, Args: []string{"serve"}, Secrets: map[string]string{}}
	settings, others := readSettings(flags, earlier)
	if fitting := profile.ForClient(client.Name); fitting != nil && settings["profile"] == nil {
		settings["profile"] = []string{fitting.Name}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		inEnvironment := slices.Contains(a.fromEnvironment, flag.Name)
		if flag.Changed || inEnvironment && isSecret(flag, flag.Value.String()) {
			values, valueErr := a.portableValues(flag)
			settings[flag.Name], err = values, errors.Join(err, valueErr)
		} else if inEnvironment {
			fmt.Fprintf(a.Stderr, "warning: %s is set here, but the client may not pass it on; give --%s to put it in the entry\n", a.envName(flag.Name), flag.Name)
		}
	})
	for _, module := range e.Modules {
		for _, name := range module.Environment {
			if value := a.Getenv(name); value != "" {
				entry.Secrets[name] = value
			}
		}
	}
	for _, name := range f.unset {
		if name = strings.TrimPrefix(name, "--"); flags.Lookup(name) != nil {
			delete(settings, name)
			name = a.envName(name)
		} else if name != strings.ToUpper(name) {
			var known []string
			flags.VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
			return entry, service.Unknown("setting", name, known)
		}
		delete(entry.Secrets, name)
		entry.Unset = append(entry.Unset, name)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		for _, value := range settings[name] {
			a.addSetting(&entry, flags.Lookup(name), value)
		}
	}
	entry.Args = append(entry.Args, others...)
	if f.project {
		entry.Referenced, entry.Secrets = slices.Sorted(maps.Keys(entry.Secrets)), nil
	}
	return entry, err
}

// readSettings returns the values of each flag after "serve", and the words that it does not know.
func readSettings(flags *pflag.FlagSet, args []string) (settings map[string][]string, others []string) {
	settings = map[string][]string{}
	start := slices.Index(args, "serve")
	for i := start + 1; start >= 0 && i < len(args); i++ {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		switch flag := flags.Lookup(name); {
		case flag == nil || !strings.HasPrefix(args[i], "--"):
			others = append(others, args[i])
		case hasValue:
			settings[name] = append(settings[name], value)
		case flag.NoOptDefVal != "":
			settings[name] = append(settings[name], flag.NoOptDefVal)
		case i+1 < len(args):
			i++
			settings[name] = append(settings[name], args[i])
		}
	}
	return settings, others
}

// addSetting keeps a secret out of the arguments, which other users can see.
func (a *app) addSetting(entry *install.Entry, flag *pflag.Flag, value string) {
	switch {
	case isSecret(flag, value):
		entry.Secrets[a.envName(flag.Name)] = value
	case flag.NoOptDefVal == "":
		entry.Args = append(entry.Args, "--"+flag.Name, value)
	case flag.NoOptDefVal == value:
		entry.Args = append(entry.Args, "--"+flag.Name)
	default:
		entry.Args = append(entry.Args, "--"+flag.Name+"="+value)
	}
}

func isSecret(flag *pflag.Flag, value string) bool {
	declared, ok := flag.Value.(*specValue)
	return ok && declared.flag.Secret || flag.Name == "token" || flag.Name == "signing-key" || redact.HasPassword(value)
}

// portableValues returns a flag's values as they would be typed, with paths made absolute.
func (a *app) portableValues(flag *pflag.Flag) ([]string, error) {
	value, placeholder := flag.Value.String(), flag.Value.Type()
	var err error
	switch {
	case flag.Name == "allow-dir":
		return a.environment().Folders(a.allowDirs)
	case flag.Name == "data":
		value, err = a.dataDir()
	case flag.Name == "toolsets":
		value = strings.Join(a.toolsetNames, ",")
	case value != "" && (placeholder == "FILE" || placeholder == "DIR"):
		value, err = a.environment().Absolute(value)
	}
	return []string{value}, err
}
