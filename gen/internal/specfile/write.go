package specfile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/internal/tree"
)

// YAML returns the value as a person would write it, so that [Parse] reads the
// same value back. The library's writer would lose a number's spelling.
func YAML(n *tree.Node) string {
	var out strings.Builder
	if len(n.Members) > 0 {
		writeMembers(&out, n, "", "")
	} else {
		out.WriteString(flow(n) + "\n")
	}
	return out.String()
}

func writeMembers(out *strings.Builder, n *tree.Node, first, indent string) {
	for _, member := range n.Members {
		out.WriteString(first + scalar(member.Key, plainInFlow) + ":")
		writeValue(out, member.Value, indent+"  ")
		first = indent
	}
}

// writeValue writes what follows a key's colon or an item's dash.
func writeValue(out *strings.Builder, n *tree.Node, indent string) {
	switch {
	case n.Kind == tree.String && isBlock(n.Text):
		out.WriteString(" |-\n")
		for line := range strings.SplitSeq(n.Text, "\n") {
			out.WriteString(strings.TrimRight(indent+line, " ") + "\n")
		}
	case n.Kind == tree.String:
		out.WriteString(" " + scalar(n.Text, plainInBlock) + "\n")
	case fitsOnALine(n, indent):
		out.WriteString(" " + flow(n) + "\n")
	case n.Kind == tree.Object:
		out.WriteString("\n")
		writeMembers(out, n, indent, indent)
	default:
		out.WriteString("\n")
		for _, item := range n.Items {
			if item.Kind == tree.Object && !fitsOnALine(item, indent) {
				writeMembers(out, item, indent+"- ", indent+"  ")
				continue
			}
			out.WriteString(indent + "-")
			writeValue(out, item, indent+"  ")
		}
	}
}

func fitsOnALine(n *tree.Node, indent string) bool {
	if len(n.Items)+len(n.Members) == 0 {
		return true
	}
	for _, member := range n.Members {
		if len(member.Value.Members) > 0 {
			return false
		}
	}
	return len(indent)+len(flow(n)) <= 90
}

func flow(n *tree.Node) string {
	var parts []string
	switch n.Kind {
	case tree.Null:
		return "null"
	case tree.String:
		return scalar(n.Text, plainInFlow)
	case tree.Array:
		for _, item := range n.Items {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case tree.Object:
		for _, member := range n.Members {
			parts = append(parts, scalar(member.Key, plainInFlow)+": "+flow(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return n.Text
}

var (
	plainInFlow  = regexp.MustCompile(`^([\pL_$/]|\.\./)[\pL\d_$/.()-]*( [\pL\d_$/.()][\pL\d_$/.()-]*)*$`)
	plainInBlock = regexp.MustCompile(`^[\pL_$/][\pL\d_$/.,;()'"=+-]*( [\pL\d_$/.(][\pL\d_$/.,;()'"=+-]*)*$`)
	// Older YAML readers take these for booleans.
	oldBoolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
)

func scalar(text string, plain *regexp.Regexp) string {
	switch {
	case plain.MatchString(text) && plainScalar(text).Kind == tree.String && !oldBoolean.MatchString(text):
		return text
	case !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text)
}

// isBlock reports whether text has several lines, and none of the white space that a block would lose.
func isBlock(text string) bool {
	return strings.Contains(text, "\n") && text == strings.TrimSpace(text) && !strings.Contains(text, " \n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
}
