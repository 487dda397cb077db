package schema

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// subschemaName names a schema after its place, so that no edit elsewhere renames it.
func subschemaName(parent, prefix string, node *tree.Node, keyword, step string) string {
	switch keyword {
	case "$defs", "definitions":
		return prefix + strings.TrimPrefix(goname.Exported(step), prefix)
	case "properties":
		if field := node.Get(keyword).Get(step).Get("x-go-field"); field != nil && wantIdentifier(field) == "" {
			return parent + field.Text
		}
		return parent + goname.Property(step)
	case "items":
		return parent + "Item" + step
	case "additionalProperties", "unevaluatedProperties":
		return parent + "Value"
	case "allOf":
		return parent
	case "oneOf", "anyOf":
		index, _ := strconv.Atoi(step)
		return parent + branchLabels(node.Get(keyword).Items)[index]
	}
	return parent + goname.Suffix(keyword+" "+step)
}

// branchLabels names alternatives by the first way that tells them all apart.
func branchLabels(branches []*tree.Node) []string {
	labels := make([]string, len(branches))
	if len(slices.DeleteFunc(slices.Clone(branches), func(b *tree.Node) bool { return b.Get("type").Str() == "null" })) == 1 {
		return labels // a nullable value, not a union
	}
	count := map[string]int{}
	for i, branch := range branches {
		labels[i] = branchLabel(branch)
		count[labels[i]]++
	}
	for i, label := range labels {
		if count[label] > 1 || label == "" {
			labels[i] = "Option" + strconv.Itoa(i+1)
		}
	}
	return labels
}

func branchLabel(branch *tree.Node) string {
	for _, property := range branch.Get("properties").Fields() {
		tag := property.Value.Get("const")
		if values := property.Value.Get("enum").Elements(); len(values) == 1 {
			tag = values[0]
		}
		if tag.Is(tree.String) {
			return goname.Suffix(tag.Text)
		}
	}
	label := branch.Get("type").Str()
	if title := branch.Get("title").Str(); title != "" && len(title) <= 40 {
		label = title
	} else if ref := branch.Get("$ref").Str(); ref != "" {
		label = strings.TrimSuffix(path.Base(ref), path.Ext(ref))
	}
	if label == "" {
		return ""
	}
	return goname.Suffix(label)
}
