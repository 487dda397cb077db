// Package config turns a strategy's serializedData into its class's typed config.
// [Check] is strict, for a new strategy. [Read] takes a stored one as a learner's application would.
package config

import (
	"github.com/tenon/tenon/gen/runtime/catalog"
	spec "github.com/tenon/tenon/generated/course"
)

// Class returns the registry's entry for a class.
func Class(name string) (class catalog.Variant, known bool) {
	for _, class := range spec.StrategyClassVariants {
		if class.Name == name {
			return class, true
		}
	}
	return catalog.Variant{}, false
}

// Names returns the names of the classes.
func Names() []string {
	var names []string
	for _, class := range spec.StrategyClassVariants {
		names = append(names, class.Name)
	}
	return names
}

// Role returns what the strategies of a class do.
func Role(name string) spec.Role {
	if class, known := Class(name); known {
		return spec.Role(class.Attributes["role"])
	}
	return spec.RoleUnknown
}
