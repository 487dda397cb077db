package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// settings are the flags that every command takes, and what follows from them.
type settings struct {
	toolsetNames []string
	data         string
	allowDirs    []string
	strict       bool
	profileName  string
	logLevel     string
	maxResult    byteSize
	specFlags    []*pflag.Flag
	// fromEnvironment names the flags that the environment has set.
	fromEnvironment []string

	toolsets   []*catalog.Toolset
	logger     *slog.Logger
	advertiser advertiser
}

var logLevels = []string{"debug", "info", "warn", "error"}

// declare adds the runtime's flags and the spec's to every command.
func (a *app) declare(root *cobra.Command) error {
	flags := root.PersistentFlags()
	names := toolsetNames(a.Catalog.Toolsets)
	flags.StringSliceVar(&a.toolsetNames, "toolsets", nil, "The toolsets to offer, as `a,b`: any of "+strings.Join(names, ", ")+". All by default.")
	flags.StringVar(&a.data, "data", "", "The `DIR` that stored data lives in. By default, "+a.Catalog.Name+" in the user's data directory.")
	flags.StringArrayVar(&a.allowDirs, "allow-dir", nil, "Let tools on stdio use files in `DIR`, beside the client's roots and the working folder. Repeat it for more.")
	flags.BoolVar(&a.strict, "strict", false, `Refuse garbled arguments, such as "5" for a number, instead of repairing them.`)
	flags.StringVar(&a.profileName, "profile", "", "Advertise schemas in the form that the client `NAME` needs: "+strings.Join(profileNames(), ", ")+". Chosen from the client's name by default.")
	flags.StringVar(&a.logLevel, "log-level", "info", "Log to standard error from this `LEVEL` up: "+strings.Join(logLevels, ", ")+".")
	flags.Var(&a.maxResult, "max-result", "The largest reply that the server sends, as a `SIZE` such as 64MiB. By default 10MiB on stdio, and no limit elsewhere.")
	for name, values := range map[string][]string{"toolsets": names, "profile": profileNames(), "log-level": logLevels} {
		_ = root.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	_ = root.MarkPersistentFlagDirname("data")
	_ = root.MarkPersistentFlagDirname("allow-dir")

	declared := slices.Clone(a.Catalog.Flags)
	for _, toolset := range a.Catalog.Toolsets {
		declared = append(declared, toolset.Flags...)
	}
	for _, flag := range declared {
		if err := a.declareSpecFlag(root, flag); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) declareSpecFlag(root *cobra.Command, flag catalog.Flag) error {
	flags := root.PersistentFlags()
	existing := flags.Lookup(flag.Name)
	if slices.Contains(a.specFlags, existing) {
		return nil // toolsets may share a flag
	}
	ownFlag := func(cmd *cobra.Command) bool { return cmd.Flags().Lookup(flag.Name) != nil }
	if existing != nil || flag.Name == "help" || flag.Name == "version" || slices.ContainsFunc(root.Commands(), ownFlag) {
		return fmt.Errorf("the spec declares --%s, which every server already has; rename it", flag.Name)
	}
	// Back quotes would name the placeholder.
	added := flags.VarPF(&specValue{flag: flag, text: flag.Default}, flag.Name, "", strings.ReplaceAll(flag.Description, "`", ""))
	if flag.Type == "boolean" {
		added.NoOptDefVal = "true"
	}
	a.specFlags = append(a.specFlags, added)
	return nil
}

func (a *app) specFlagValues() map[string]string {
	values := make(map[string]string, len(a.specFlags))
	for _, flag := range a.specFlags {
		values[flag.Name] = flag.Value.String()
	}
	return values
}

// configure completes the settings from the environment, and checks them.
func (a *app) configure(cmd *cobra.Command, _ []string) error {
	var err error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		isSetting := cmd.Name() == "serve" && flag.Name != "help" || cmd.Root().PersistentFlags().Lookup(flag.Name) != nil
		if value := a.Getenv(a.envName(flag.Name)); value != "" && isSetting && !flag.Changed {
			a.fromEnvironment = append(a.fromEnvironment, flag.Name)
			if setErr := flag.Value.Set(value); setErr != nil {
				err = errors.Join(err, fmt.Errorf("invalid value in %s: %w", a.envName(flag.Name), setErr))
			}
		}
	})
	if err = errors.Join(err, a.chooseToolsets(), a.chooseLogger(), a.chooseProfile()); err != nil {
		return err
	}
	a.started = true
	return nil
}

func (a *app) envName(flag string) string {
	return strings.Map(func(c rune) rune {
		if c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' {
			return c
		}
		return '_'
	}, strings.ToUpper(a.Catalog.Name+"_"+flag))
}

func (a *app) chooseToolsets() error {
	known := toolsetNames(a.Catalog.Toolsets)
	var chosen []string
	for _, name := range a.toolsetNames {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if !slices.Contains(known, name) {
			return unknown("toolset", name, known)
		}
		chosen = append(chosen, name)
	}
	for _, toolset := range a.Catalog.Toolsets {
		if chosen == nil || slices.Contains(chosen, toolset.Name) {
			a.toolsets = append(a.toolsets, toolset)
		}
	}
	return nil
}

func toolsetNames(toolsets []*catalog.Toolset) []string {
	names := make([]string, len(toolsets))
	for i, toolset := range toolsets {
		names[i] = toolset.Name
	}
	return names
}

func (a *app) chooseLogger() error {
	var level slog.Level
	if level.UnmarshalText([]byte(strings.TrimSuffix(a.logLevel, "ing"))) != nil { // "warning" is the protocol's word
		return unknown("log level", a.logLevel, logLevels)
	}
	a.logger = slog.New(slog.NewTextHandler(a.Stderr, &slog.HandlerOptions{Level: level}))
	return nil
}

func unknown(kind, name string, known []string) error {
	return usagef("unknown %s %q: the choices are %s%s", kind, name, strings.Join(known, ", "), codec.Suggest(name, known))
}

func suggestFlag(cmd *cobra.Command, err error) error {
	missing, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || missing.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, codec.Suggest("--"+missing.GetSpecifiedName(), names))
}

// dataDir returns an absolute path, since a client may start the server anywhere.
func (a *app) dataDir() (string, error) {
	if a.data != "" {
		return a.absolute(a.data)
	}
	variable, usual := "XDG_DATA_HOME", ".local/share"
	switch runtime.GOOS {
	case "darwin":
		usual = "Library/Application Support"
	case "windows":
		variable, usual = "LOCALAPPDATA", "AppData/Local"
	}
	if base := a.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, a.Catalog.Name), nil
	}
	home, err := a.home()
	if err != nil {
		return "", fmt.Errorf("%w; name a data directory in full with --data", err)
	}
	return filepath.Join(home, usual, a.Catalog.Name), nil
}

func (a *app) home() (string, error) {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	if home := a.Getenv(variable); home != "" {
		return filepath.Abs(home)
	}
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir, nil
	}
	return "", fmt.Errorf("cannot find the home directory: %s is not set", variable)
}

// specValue is the value of a flag that the spec declares.
type specValue struct {
	flag catalog.Flag
	text string
}

func (v *specValue) String() string { return v.text }

func (v *specValue) Type() string {
	switch {
	case v.flag.Type == "boolean":
		return "bool"
	case v.flag.Placeholder != "":
		return v.flag.Placeholder
	}
	return v.flag.Type
}

func (v *specValue) Set(text string) error {
	switch v.flag.Type {
	case "integer":
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return errors.New("expected a whole number")
		}
	case "boolean":
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("expected true or false")
		}
		text = strconv.FormatBool(on)
	}
	v.text = text
	return nil
}

// byteSize is a flag such as 64MiB. Zero means that it was not given.
type byteSize int

func (s *byteSize) String() string { return strconv.Itoa(int(*s)) }

func (*byteSize) Type() string { return "size" }

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 512 || size > 1<<40 {
		return errors.New("expected 512 bytes or more, as a number or a size such as 64MiB")
	}
	*s = byteSize(min(size, 1<<31-1))
	return nil
}
