package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
)

// candidate is an operation, or a list's tool, as a choice sees it.
type candidate struct {
	names, tags   []string
	route, method string
}

// criterion is the patterns that were given for one of a candidate's properties.
type criterion struct {
	patterns []string
	// missing is the message for a pattern that matched nothing, which is most likely misspelt.
	missing string
	globs   []*regexp.Regexp
	matched []bool
	offered []string
}

func newCriterion(patterns []string, missing string) *criterion {
	c := &criterion{patterns: patterns, missing: missing, matched: make([]bool, len(patterns))}
	for _, pattern := range patterns {
		glob := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")))
		c.globs = append(c.globs, regexp.MustCompile("^"+glob+"$"))
	}
	return c
}

func (c *criterion) matches(values ...string) (found bool) {
	c.offered = append(c.offered, values...)
	for i, glob := range c.globs {
		if slices.ContainsFunc(values, glob.MatchString) {
			c.matched[i], found = true, true
		}
	}
	return found
}

// chooser applies the settings' selection, and remembers what it was offered.
type chooser struct{ names, tags, paths, methods, excluded *criterion }

func newChooser(s Settings) chooser {
	return chooser{
		names: newCriterion(s.Operations, "there is no operation %q%s"), tags: newCriterion(s.Tags, "no operation has the tag %q%s"),
		paths: newCriterion(s.Paths, "no operation has the path %q%s"), excluded: newCriterion(s.Exclude, "there is no operation or path %q to exclude%s"),
		methods: newCriterion(strings.Fields(strings.ToUpper(strings.Join(s.Methods, " "))), "no operation has the method %q%s"),
	}
}

func (c chooser) picks(op candidate) bool {
	byName, byTag, byPath := c.names.matches(op.names...), c.tags.matches(op.tags...), c.paths.matches(op.route)
	byMethod, excluded := c.methods.matches(op.method), c.excluded.matches(append(op.names, op.route)...)
	all := len(c.names.patterns)+len(c.tags.patterns)+len(c.paths.patterns) == 0
	return (all || byName || byTag || byPath) && (byMethod || len(c.methods.patterns) == 0) && !excluded
}

func (c chooser) unmatched() error {
	for _, criterion := range []*criterion{c.names, c.tags, c.paths, c.methods, c.excluded} {
		if i := slices.Index(criterion.matched, false); i >= 0 {
			known := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(criterion.offered))), func(value string) bool { return value == "" })
			return fmt.Errorf(criterion.missing, criterion.patterns[i], diag.Hint(criterion.patterns[i], known))
		}
	}
	return nil
}
