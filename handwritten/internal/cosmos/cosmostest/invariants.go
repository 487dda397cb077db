package cosmostest

import (
	"fmt"
	"slices"
)

// Invariants returns an error if a state breaks one.
func Invariants(state Object) error {
	hostFields := map[string]string{"belts": "parentId", "smallBodyFields": "hostStarId", "protoplanetaryDisks": "centralStarId"}
	for _, field := range mapFields {
		for key, entity := range object(state[field]) {
			if object(entity)["id"] != key {
				return fmt.Errorf("%s[%q] has another id", field, key)
			}
			if host, ok := hostFields[field]; ok && object(state["stars"])[text(object(entity)[host])] == nil {
				return fmt.Errorf("%s[%q] has no host", field, key)
			}
		}
	}
	if err := tree(object(state["stars"]), list(state["rootIds"]), "parentId"); err != nil {
		return err
	}
	if err := tree(object(state["groups"]), list(state["rootGroupIds"]), "parentGroupId"); err != nil {
		return err
	}
	var grouped []any
	for id, group := range object(state["groups"]) {
		for _, child := range list(object(group)["children"]) {
			if system := object(child)["id"]; object(child)["type"] == "system" {
				if slices.Contains(grouped, system) || !slices.Contains(list(state["rootIds"]), system) {
					return fmt.Errorf("the group %q cannot hold %q", id, system)
				}
				grouped = append(grouped, system)
			}
		}
	}
	return nil
}

// tree checks that a walk down from the roots meets each node once, under the parent that it names.
func tree(nodes Object, roots []any, parentField string) error {
	roots = slices.Clone(roots)
	for id, node := range nodes {
		if node := object(node); node[parentField] == nil && node["isRoguePlanet"] == true && !slices.Contains(roots, any(id)) {
			roots = append(roots, id)
		}
	}
	met := map[string]bool{}
	var walk func(parent any, children []any) error
	walk = func(parent any, children []any) error {
		for _, child := range children {
			if member := object(child); member["type"] == "system" {
				continue
			} else if member != nil {
				child = member["id"]
			}
			node := object(nodes[text(child)])
			if node == nil || met[text(child)] || node[parentField] != parent {
				return fmt.Errorf("%q does not belong under %v", child, parent)
			}
			met[text(child)] = true
			if err := walk(child, list(node["children"])); err != nil {
				return err
			}
		}
		return nil
	}
	if err := walk(nil, roots); err != nil {
		return err
	}
	if len(met) != len(nodes) {
		return fmt.Errorf("%d nodes with a %s cannot be reached", len(nodes)-len(met), parentField)
	}
	return nil
}
