package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// The values of [Settings.InputDepth] and [Settings.OutputDepth] that are not numbers.
const (
	AutoDepth = "auto"
	FullDepth = "full"
)

// schemaLimit is the bytes that one schema is cut to: about 4,000 tokens.
const schemaLimit = 16_000

// outputLimit is how many bytes each of so many tools' output schemas may take, so that together they
// stay near 1 MB. It changes in steps, so that a few more operations do not change every tool.
func outputLimit(tools int) int {
	limit := schemaLimit
	for limit > 1000 && limit*tools > 1_000_000 {
		limit /= 2
	}
	return limit
}

func checkDepth(which, depth string) error {
	if n, err := strconv.Atoi(depth); depth != "" && depth != AutoDepth && depth != FullDepth && (err != nil || n < 0 || n > maxDepth) {
		return fmt.Errorf("the %s depth is %q; give a number from 0 to %d, %s or %s", which, depth, maxDepth, AutoDepth, FullDepth)
	}
	return nil
}

const maxDepth = 8

func (a *api) whyCut() string {
	if _, err := strconv.Atoi(a.settings.OutputDepth); err == nil {
		return ""
	}
	return fmt.Sprintf(", to stay under %d bytes (see --output-depth)", a.outputLimit)
}

// shortened returns what a model is shown in place of a body's schema, or nil for all of it.
func (r *request) shortened(body *tree.Node, own edits) *tree.Node {
	setting := cmp.Or(r.settings.InputDepth, FullDepth)
	depth := r.depthFor(body, setting, false, schemaLimit)
	if setting == AutoDepth && depth == 0 {
		depth = 1 // a model can do nothing without the names
	}
	switch {
	case depth != wholeDepth && r.deeper(body, depth):
		r.note(r.tool, "a body's schema is shown only to a depth, and checked whole")
		return r.convert(r.tool, "../schemas/", body, view{depth: depth}, own)
	case r.settings.InputDepth == "" && r.room(body, inputView, schemaLimit, nil) < 0:
		r.note(r.tool, "a body's schema costs a model over %d bytes (see --input-depth)", schemaLimit)
	}
	return nil
}

// depthFor returns the depth that a setting stands for, which if it is [AutoDepth] is the greatest that fits limit.
func (a *api) depthFor(body *tree.Node, setting string, output bool, limit int) int {
	if depth, err := strconv.Atoi(setting); err == nil {
		return depth
	}
	fits := func(depth int) bool { return a.room(body, view{output: output, depth: depth}, limit, nil) >= 0 }
	if setting == FullDepth || fits(wholeDepth) {
		return wholeDepth
	}
	depth := 0
	for depth < maxDepth && fits(depth+1) {
		depth++
	}
	return depth
}

// room returns about how many of the bytes are left once a schema is advertised. It stops counting when none are.
func (a *api) room(s *tree.Node, v view, bytes int, within []string) int {
	if bytes < 0 || v.depth == 0 && a.deeper(s, 0) {
		return bytes - len(a.outline(s).JSON())
	}
	bytes -= len("{}")
	for _, member := range s.Members {
		switch ref := member.Value.Text; {
		case member.Key == "$ref" && !slices.Contains(within, ref):
			bytes = a.room(a.referent(s), v, bytes, append(slices.Clip(within), ref))
		case v.output && slices.Contains(uncheckedInOutputs, member.Key):
		case schema.Holding(member.Key, member.Value) == schema.HoldsNone:
			bytes -= len(`"":,`) + len(member.Key) + len(member.Value.JSON())
		default:
			bytes -= len(`"":{},`) + len(member.Key)
		}
	}
	schema.EachSubschema(s, func(keyword, step string, sub *tree.Node) {
		inner, chain := v, within
		// A cut schema is written out again at each level where it holds itself.
		if isProperty(keyword) && v.depth != wholeDepth {
			inner, chain = v.inner(), nil
		}
		if bytes >= 0 {
			bytes = a.room(sub, inner, bytes-len(`"":,`)-len(step), chain)
		}
	})
	return bytes
}
