package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// settings are the flags that every command takes, and what follows from them.
type settings struct {
	toolsetNames []string
	data         string
	allowDirs    []string
	strict       bool
	profileName  string
	logLevel     string
	logFormat    string
	maxResult    byteSize
	specFlags    []*pflag.Flag
	// fromEnvironment names the flags that the environment has set.
	fromEnvironment []string

	toolsets []*catalog.Toolset
	logger   *slog.Logger
	profiles profile.Choice
}

var logLevels, logFormats = []string{"debug", "info", "warn", "error"}, []string{"text", "json"}

func profileNames() []string { return append(profile.Names(), profile.None) }

// declare adds the runtime's flags and the spec's to every command.
func (a *app) declare(root *cobra.Command) error {
	flags := root.PersistentFlags()
	names := service.ToolsetNames(a.Catalog.Toolsets)
	flags.StringSliceVar(&a.toolsetNames, "toolsets", nil, "The toolsets to offer, as `a,b`: any of "+strings.Join(names, ", ")+". All by default.")
	flags.StringVar(&a.data, "data", "", "The `DIR` that stored data lives in. By default, "+a.Catalog.Name+" in the user's data directory.")
	flags.StringArrayVar(&a.allowDirs, "allow-dir", nil, "Let tools on stdio use files in `DIR`, beside the client's roots and the working folder. Repeat it for more.")
	flags.BoolVar(&a.strict, "strict", false, `Refuse garbled arguments, such as "5" for a number, instead of repairing them.`)
	flags.StringVar(&a.profileName, "profile", "", "Advertise schemas in the form that the client `NAME` needs: "+strings.Join(profileNames(), ", ")+". Chosen from the client's name by default.")
	flags.StringVar(&a.logLevel, "log-level", "info", "Log to standard error from this `LEVEL` up: "+strings.Join(logLevels, ", ")+".")
	flags.StringVar(&a.logFormat, "log-format", "text", "Write the log in this `FORMAT`: "+strings.Join(logFormats, " or ")+".")
	flags.Var(&a.maxResult, "max-result", "The largest reply that the server sends, as a `SIZE` such as 64MiB. By default 8MiB on stdio, and no limit elsewhere.")
	for name, values := range map[string][]string{"toolsets": names, "profile": profileNames(), "log-level": logLevels, "log-format": logFormats} {
		_ = root.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	_ = root.MarkPersistentFlagDirname("data")
	_ = root.MarkPersistentFlagDirname("allow-dir")

	for _, flag := range service.Flags(a.Catalog, a.Catalog.Toolsets) {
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
	usage := strings.ReplaceAll(flag.Description, "`", "")
	if flag.Required {
		usage += " Required."
	}
	if flag.Secret {
		usage += " Other users can see flags: prefer " + a.envName(flag.Name) + "."
	}
	added := flags.VarPF(&specValue{flag: flag, text: flag.Default}, flag.Name, "", usage)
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
	if slices.Contains(a.fromEnvironment, "allow-dir") {
		a.allowDirs = filepath.SplitList(a.allowDirs[0])
	}
	if err = errors.Join(err, a.chooseToolsets(cmd), a.chooseLogger(), a.chooseProfile()); err != nil {
		return err
	}
	a.started = true
	return nil
}

func (a *app) serviceSettings(toolsets []*catalog.Toolset) service.Settings {
	return service.Settings{
		Environment: a.Getenv, Toolsets: toolsets, DataDir: a.data, AllowDirs: a.allowDirs, Flags: a.specFlagValues(),
		Logger: a.logger, Strict: a.strict, Profiles: a.profiles, MaxResult: int(a.maxResult),
	}
}

func (a *app) environment() service.Environment { return a.Getenv }

func (a *app) dataDir() (string, error) { return a.environment().DataDir(a.Catalog.Name, a.data) }

func (a *app) envName(flag string) string {
	return strings.Map(func(c rune) rune {
		if c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' {
			return c
		}
		return '_'
	}, strings.ToUpper(a.Catalog.Name+"_"+flag))
}

func (a *app) chooseToolsets(cmd *cobra.Command) (err error) {
	if a.toolsets, err = service.ChooseToolsets(a.Catalog, a.toolsetNames); err != nil {
		return err
	}
	callsHandlers := slices.Contains([]string{"serve", "call", "read", "prompt", "doctor"}, cmd.Name())
	if missing := service.MissingFlag(a.Catalog, a.toolsets, a.specFlagValues()); missing != nil && callsHandlers {
		return fmt.Errorf("--%s or %s is required: %s", missing.Name, a.envName(missing.Name), missing.Description)
	}
	return nil
}

func (a *app) chooseLogger() error {
	var level slog.Level
	if level.UnmarshalText([]byte(strings.TrimSuffix(a.logLevel, "ing"))) != nil { // "warning" is the protocol's word
		return service.Unknown("log level", a.logLevel, logLevels)
	}
	switch opts := (&slog.HandlerOptions{Level: level}); a.logFormat {
	case "text":
		a.logger = slog.New(slog.NewTextHandler(a.Stderr, opts))
	case "json":
		a.logger = slog.New(slog.NewJSONHandler(a.Stderr, opts))
	default:
		return service.Unknown("log format", a.logFormat, logFormats)
	}
	return nil
}

func (a *app) chooseProfile() (err error) {
	if a.profiles, err = profile.Choose(a.profileName); err != nil {
		return service.Unknown("profile", a.profileName, profileNames())
	}
	return nil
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

func (v *specValue) Set(text string) (err error) {
	if text, err = service.CheckFlag(v.flag, text); err == nil {
		v.text = text
	}
	return err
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
