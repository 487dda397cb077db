package service

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Flags returns the server's flags and those of some toolsets, which may share one.
func Flags(server *catalog.Server, toolsets []*catalog.Toolset) []catalog.Flag {
	flags := slices.Clone(server.Flags)
	for _, toolset := range toolsets {
		flags = append(flags, toolset.Flags...)
	}
	return flags
}

// CheckFlag returns a flag's value in its usual form.
func CheckFlag(flag catalog.Flag, text string) (string, error) {
	switch flag.Type {
	case "integer":
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return "", errors.New("expected a whole number")
		}
	case "duration":
		if _, err := time.ParseDuration(text); err != nil {
			return "", errors.New("expected a duration with its unit, such as 30s or 1h15m")
		}
	case "boolean":
		on, err := strconv.ParseBool(text)
		if err != nil {
			return "", errors.New("expected true or false")
		}
		text = strconv.FormatBool(on)
	}
	return text, nil
}

// FlagValues checks the values that are given, and adds the defaults of the others.
func FlagValues(server *catalog.Server, given map[string]string) (values map[string]string, err error) {
	values = map[string]string{}
	var names []string
	for _, flag := range Flags(server, server.Toolsets) {
		names, values[flag.Name] = append(names, flag.Name), flag.Default
		if text := given[flag.Name]; text != "" {
			if values[flag.Name], err = CheckFlag(flag, text); err != nil {
				return nil, fmt.Errorf("the flag %s: %w", flag.Name, err)
			}
		}
	}
	for name := range given {
		if !slices.Contains(names, name) {
			return nil, Unknown("flag", name, names)
		}
	}
	return values, nil
}

// MissingFlag returns the first required flag that those toolsets have no value for, or nil.
func MissingFlag(server *catalog.Server, toolsets []*catalog.Toolset, values map[string]string) *catalog.Flag {
	for _, flag := range Flags(server, toolsets) {
		if flag.Required && values[flag.Name] == "" {
			return &flag
		}
	}
	return nil
}

// ChooseToolsets returns the named toolsets in spec order, or all if none is named.
func ChooseToolsets(server *catalog.Server, names []string) ([]*catalog.Toolset, error) {
	known := ToolsetNames(server.Toolsets)
	var chosen []string
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if !slices.Contains(known, name) {
			return nil, Unknown("toolset", name, known)
		}
		chosen = append(chosen, name)
	}
	return slices.DeleteFunc(slices.Clone(server.Toolsets), func(toolset *catalog.Toolset) bool {
		return chosen != nil && !slices.Contains(chosen, toolset.Name)
	}), nil
}

// ToolsetNames returns the names of toolsets.
func ToolsetNames(toolsets []*catalog.Toolset) []string {
	names := make([]string, len(toolsets))
	for i, toolset := range toolsets {
		names[i] = toolset.Name
	}
	return names
}

// Unknown returns the error for a name that is none of the known ones.
func Unknown(kind, name string, known []string) error {
	if len(known) == 0 {
		return SettingError{fmt.Errorf("unknown %s %q: there are none", kind, name)}
	}
	return SettingError{fmt.Errorf("unknown %s %q: the choices are %s%s", kind, name, strings.Join(known, ", "), codec.Suggest(name, known))}
}
