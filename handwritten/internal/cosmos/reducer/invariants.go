package reducer

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	faultsSpeltOut = 20
	keyMismatch    = "the id %s differs from its key %s; make them the same"
)

// Check refuses a state that breaks an invariant, naming each entity that does.
func Check(state *shared.PartialState) *Rejection {
	c := &checker{state: state, bodyIDs: slices.Sorted(maps.Keys(state.Stars))}
	c.unwrapped()
	checkEach(c, "stars", graph.Bodies, state.Stars)
	checkEach(c, "groups", graph.Groups, state.Groups)
	checkEach(c, "belts", graph.Belts, state.Belts)
	checkEach(c, "smallBodyFields", graph.Fields, state.SmallBodyFields)
	checkEach(c, "protoplanetaryDisks", graph.Disks, state.ProtoplanetaryDisks)
	checkEach(c, "nebulae", graph.Nebulae, state.Nebulae)
	c.forest(bodyForest(state))
	c.forest(groupForest(state))
	c.systems()
	if len(c.Faults) == 0 {
		return nil
	}
	c.Event = rejected("brokenInvariant")
	return &c.Rejection
}

type checker struct {
	Rejection
	state   *shared.PartialState
	bodyIDs []string
}

func (c *checker) fault(pointer, format string, args ...any) {
	if len(c.Faults) == faultsSpeltOut {
		c.Omitted++
		return
	}
	c.Faults = append(c.Faults, codec.Fault{Pointer: pointer, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) unknown(pointer string, kind graph.Kind, id string, ids []string) {
	hint := ""
	if len(c.Faults) < faultsSpeltOut {
		if nearest := codec.Nearest(id, ids); nearest != "" {
			hint = "; did you mean " + words.Quote(nearest) + "?"
		}
	}
	c.fault(pointer, "this state has no %s with the id %s%s", kind, words.Quote(id), hint)
}

// unwrapped refuses a state that is inside another object, as in a REST record or
// a command's result, and so would be taken for an empty one.
func (c *checker) unwrapped() {
	if len(c.state.Stars) > 0 {
		return
	}
	for _, member := range c.state.Extra {
		var inner struct {
			Stars json.RawMessage `json:"stars"`
		}
		if json.Unmarshal(member.Value, &inner) == nil && inner.Stars != nil {
			c.fault(pointerTo(member.Name), "the state is one level too deep; send this object in place of the one that holds it")
		}
	}
}

// checkEach checks the key and host of every entity in one map.
func checkEach[T any](c *checker, field string, t graph.Type[T], entities map[string]T) {
	for _, key := range slices.Sorted(maps.Keys(entities)) {
		entity := entities[key]
		if id := t.ID(&entity); id != key {
			c.fault(pointerTo(field, key, "id"), keyMismatch, words.Quote(id), words.Quote(key))
		}
		if t.Host == nil {
			continue
		}
		if _, ok := c.state.Stars[t.Host(&entity)]; !ok {
			c.unknown(pointerTo(field, key, t.HostField), graph.Body, t.Host(&entity), c.bodyIDs)
		}
	}
}

// forest is the bodies or the groups, whose links follow the same rules.
type forest struct {
	kind                           graph.Kind
	field, rootsField, parentField string
	roots                          []string
	nodes                          map[string]treeNode
}

type treeNode struct {
	parent   *string
	children []listItem
	// mayBeUnlisted is set for a rogue planet.
	mayBeUnlisted bool
}

type listItem struct {
	index int
	id    string
}

func items(ids []string) []listItem {
	list := make([]listItem, len(ids))
	for i, id := range ids {
		list[i] = listItem{i, id}
	}
	return list
}

func bodyForest(state *shared.PartialState) forest {
	nodes := make(map[string]treeNode, len(state.Stars))
	for id, body := range state.Stars {
		nodes[id] = treeNode{body.ParentID, items(body.Children), codec.Or(body.IsRoguePlanet, false)}
	}
	return forest{graph.Body, "stars", "rootIds", "parentId", state.RootIDs, nodes}
}

func groupForest(state *shared.PartialState) forest {
	nodes := make(map[string]treeNode, len(state.Groups))
	for id, group := range state.Groups {
		node := treeNode{parent: group.ParentGroupID}
		for i, member := range group.Children {
			if member.Type == shared.MemberTypeGroup {
				node.children = append(node.children, listItem{i, member.ID})
			}
		}
		nodes[id] = node
	}
	return forest{graph.Group, "groups", "rootGroupIds", "parentGroupId", state.RootGroupIDs, nodes}
}

func (c *checker) forest(f forest) {
	ids := slices.Sorted(maps.Keys(f.nodes))
	listed := make(map[string]bool, len(ids))
	checkList := func(parent string, list []listItem, path ...any) {
		for _, item := range list {
			at := func() string { return pointerTo(path...) + pointerTo(item.index) }
			switch node, ok := f.nodes[item.id]; {
			case !ok:
				c.unknown(at(), f.kind, item.id, ids)
			case !isParent(node.parent, parent):
				c.fault(at(), "%s is listed here, but its %s is %s; make the two agree", words.Quote(item.id), f.parentField, quoteOrNull(node.parent))
			case listed[item.id]:
				c.fault(at(), "%s is listed twice; list it once", words.Quote(item.id))
			default:
				listed[item.id] = true
			}
		}
	}
	checkList("", items(f.roots), f.rootsField)
	for _, id := range ids {
		checkList(id, f.nodes[id].children, f.field, id, "children")
	}

	for _, id := range ids {
		switch node := f.nodes[id]; {
		case listed[id], node.parent == nil && node.mayBeUnlisted:
		case node.parent == nil:
			c.fault(pointerTo(f.rootsField), "the %s %s has no parent, so it must be listed here", f.kind, words.Quote(id))
		default:
			if _, ok := f.nodes[*node.parent]; ok {
				c.fault(pointerTo(f.field, *node.parent, "children"), "the %s %s has this parent, so it must be listed here", f.kind, words.Quote(id))
			} else {
				c.unknown(pointerTo(f.field, id, f.parentField), f.kind, *node.parent, ids)
			}
		}
	}
	c.cycles(f, ids)
}

// cycles walks up from each node, and stops at one that an earlier walk passed.
func (c *checker) cycles(f forest, ids []string) {
	walkOf := make(map[string]int, len(ids))
	for i, id := range ids {
		walk, at := i+1, &id
		for ; at != nil && walkOf[*at] == 0; at = f.nodes[*at].parent {
			walkOf[*at] = walk
		}
		if at != nil && walkOf[*at] == walk {
			c.fault(pointerTo(f.field, *at, f.parentField), "the %s %s is its own ancestor; break the cycle by giving it another parent, or null", f.kind, words.Quote(*at))
		}
	}
}

// systems checks that each system in a group is in rootIds, and in that group alone.
func (c *checker) systems() {
	isRoot := make(map[string]bool, len(c.state.RootIDs))
	for _, id := range c.state.RootIDs {
		isRoot[id] = true
	}
	groupOf := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(c.state.Groups)) {
		for i, member := range c.state.Groups[id].Children {
			if member.Type != shared.MemberTypeSystem {
				continue
			}
			_, exists := c.state.Stars[member.ID]
			other, grouped := groupOf[member.ID]
			switch at := pointerTo("groups", id, "children", i); {
			case !exists:
				c.unknown(at, graph.Body, member.ID, c.bodyIDs)
			case !isRoot[member.ID]:
				c.fault(at, "%s is not in rootIds, so it is not a system; take it out of the group", words.Quote(member.ID))
			case grouped:
				c.fault(at, "the system %s is already in the group %s; list it once, in one group", words.Quote(member.ID), words.Quote(other))
			}
			groupOf[member.ID] = id
		}
	}
}

func quoteOrNull(id *string) string {
	if id == nil {
		return "null"
	}
	return words.Quote(*id)
}
