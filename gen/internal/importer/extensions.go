package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// The extensions by which an overlay, or the document, shapes the tools.
const (
	ownPrefix     = "x-tenon-"
	nameKey       = ownPrefix + "name"
	hideKey       = ownPrefix + "hide"
	valueKey      = ownPrefix + "value"
	credentialKey = ownPrefix + "credential"
	// multiSegmentKey is GitHub's, for a path parameter that holds slashes.
	multiSegmentKey = "x-multi-segment"
)

var ownKeys = []string{nameKey, hideKey, valueKey, credentialKey}

// checkExtensions refuses one that would have no effect, since it may be the one that keeps a model from something.
// Steps lead from the document's root to the node.
func checkExtensions(node *tree.Node, r role, steps []string) (err error) {
	switch r {
	case literal, unread:
		return nil
	case isSchema:
		eachSchema(node, func(s *tree.Node) {
			if err == nil {
				err = checkOwnKeys(s, ownKeys, steps)
			}
		})
		return err
	}
	err = checkOwnKeys(node, extensionsAt(node, steps), steps)
	for i := 0; i < len(node.Items) && err == nil; i++ {
		err = checkExtensions(node.Items[i], structure, append(steps, fmt.Sprint(i)))
	}
	for i := 0; i < len(node.Members) && err == nil; i++ {
		if member := node.Members[i]; !strings.HasPrefix(member.Key, ownPrefix) {
			err = checkExtensions(member.Value, r.of(member.Key), append(steps, member.Key))
		}
	}
	return err
}

// extensionsAt returns those that an object, other than a schema, can have.
func extensionsAt(node *tree.Node, steps []string) []string {
	if len(steps) < 2 {
		return nil
	}
	switch holder, key := steps[len(steps)-2], steps[len(steps)-1]; {
	case holder == "parameters" && node.Get("in").Str() != "body":
		return ownKeys
	case holder == "paths" || holder == "pathItems":
		return []string{hideKey}
	case holder == "headers" && slices.Contains(steps, "encoding"):
		return []string{valueKey}
	case slices.Contains(methods, strings.ToUpper(key)):
		return []string{nameKey, hideKey}
	}
	return nil
}

func checkOwnKeys(node *tree.Node, allowed, steps []string) error {
	for _, member := range node.Members {
		var fault string
		switch key, value := member.Key, member.Value; {
		case !strings.HasPrefix(key, ownPrefix):
			continue
		case !slices.Contains(ownKeys, key):
			fault = "is not one of " + strings.Join(ownKeys, ", ")
		case !slices.Contains(allowed, key):
			fault = "does nothing there; put it on " + map[string]string{nameKey: "an operation or a parameter", hideKey: "a path, an operation, a parameter or a property",
				valueKey: "a parameter or a property", credentialKey: "a parameter or a property"}[key]
		case key == hideKey && value.Kind != tree.Bool:
			fault = "is " + value.JSON() + "; give true or false"
		case key == credentialKey && (value.True() || value.Kind != tree.Bool && nonEmpty(value) == nil):
			fault = "is " + value.JSON() + "; give the credential's name, or false"
		default:
			continue
		}
		return fmt.Errorf("%s, at %s, %s", member.Key, strings.Join(steps, "."), fault)
	}
	return nil
}
