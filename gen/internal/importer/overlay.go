package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi"
	"github.com/pb33f/libopenapi/overlay"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// applyOverlay returns the document as an overlay changes it. An action that
// finds no target is an error: it may be the one that hides or fixes an argument.
func applyOverlay(document *tree.Node, file string) (*tree.Node, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	source, err := specfile.Parse(file, data)
	if err != nil {
		return nil, err
	}
	if source.Get("overlay") == nil || !source.Get("actions").Is(tree.Array) {
		return nil, fmt.Errorf(`%s: this is not an OpenAPI Overlay, which has "overlay", "info" and "actions"`, source.Pos)
	}
	var findings diag.List
	source.Walk(func(node *tree.Node) {
		for _, member := range node.Members {
			if strings.HasPrefix(member.Key, ownPrefix) && !slices.Contains(ownKeys, member.Key) {
				findings.Add(member.Pos, "unknown-key", "there is no extension %s%s", member.Key, diag.Hint(member.Key, ownKeys))
			}
		}
	})
	parsed, err := libopenapi.NewOverlayDocument([]byte(source.JSON()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Pos, err)
	}
	result, err := overlay.Apply([]byte(document.JSON()), parsed)
	if failed, ok := errors.AsType[*overlay.OverlayError](err); ok && slices.Contains(parsed.Actions, failed.Action) {
		at := source.Get("actions").Items[slices.Index(parsed.Actions, failed.Action)].Pos
		return nil, fmt.Errorf("%s: the action on %s cannot be applied: %w", at, failed.Action.Target, failed.Cause)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Pos, err)
	}
	for _, warning := range result.Warnings {
		at := source.Get("actions").Items[max(0, slices.Index(parsed.Actions, warning.Action))].Pos
		findings.Add(at, "idle-action", "the action on %s does nothing (%s); correct it or remove it", warning.Target, warning.Message)
	}
	var changed yaml.Node
	if err := errors.Join(findings.Err(), yaml.Unmarshal(result.Bytes, &changed)); err != nil {
		return nil, err
	}
	root := fromYAML(changed.Content[0])
	root.Pos = document.Pos
	return root, nil
}

// fromYAML converts a value that the library has read from JSON, so that each scalar is spelt as JSON spells it.
func fromYAML(node *yaml.Node) *tree.Node {
	switch {
	case node == nil:
		return nil
	case node.Kind == yaml.SequenceNode:
		list := tree.NewArray()
		for _, item := range node.Content {
			list.Items = append(list.Items, fromYAML(item))
		}
		return list
	case node.Kind == yaml.MappingNode:
		object := tree.NewObject()
		for pair := range slices.Chunk(node.Content, 2) {
			object.Members = append(object.Members, tree.Member{Key: pair[0].Value, Value: fromYAML(pair[1])})
		}
		return object
	case node.ShortTag() == "!!null":
		return &tree.Node{Text: "null"}
	case node.ShortTag() == "!!bool":
		return tree.NewBool(node.Value == "true")
	case node.ShortTag() != "!!str" && json.Valid([]byte(node.Value)):
		return tree.NewNumber(node.Value)
	}
	return tree.NewString(node.Value)
}
