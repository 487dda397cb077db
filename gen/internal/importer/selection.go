package importer

import (
	"fmt"
	"path"
	"slices"

	"github.com/tenon/tenon/gen/internal/diag"
)

// chooser applies a selection, and remembers what it was offered.
type chooser struct {
	Selection
	names, tags []string
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed pattern can still be the name itself
	return matched || pattern == name
}

func (c *chooser) picks(name string, tags []string) bool {
	c.names, c.tags = append(c.names, name), append(c.tags, tags...)
	return len(c.Names)+len(c.Tags) == 0 ||
		slices.ContainsFunc(c.Names, func(pattern string) bool { return matches(pattern, name) }) ||
		slices.ContainsFunc(c.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
}

// unmatched reports a part of the selection that picked nothing, which is most likely misspelt.
func (c *chooser) unmatched() error {
	for _, pattern := range c.Names {
		if !slices.ContainsFunc(c.names, func(name string) bool { return matches(pattern, name) }) {
			return fmt.Errorf("there is no operation %q%s", pattern, diag.Hint(pattern, c.names))
		}
	}
	for _, tag := range c.Tags {
		if !slices.Contains(c.tags, tag) {
			return fmt.Errorf("no operation has the tag %q%s", tag, diag.Hint(tag, slices.Compact(slices.Sorted(slices.Values(c.tags)))))
		}
	}
	return nil
}
