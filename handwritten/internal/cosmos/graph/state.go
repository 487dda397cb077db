package graph

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/generated/shared"
)

// State reads the whole universe.
func (d *Draft) State() shared.State {
	bodies, groups := d.All(Body), d.All(Group)
	state := shared.State{
		Stars:               Bodies.byID(d, bodies),
		Groups:              Groups.byID(d, groups),
		Belts:               Belts.byID(d, d.All(Belt)),
		SmallBodyFields:     Fields.byID(d, d.All(Field)),
		ProtoplanetaryDisks: Disks.byID(d, d.All(Disk)),
		Nebulae:             Nebulae.byID(d, d.All(Nebula)),
		Time:                d.Time,
	}
	for parent, list := range Lists(bodies) {
		if body, ok := state.Stars[parent]; ok {
			body.Children = IDs(list)
			state.Stars[parent] = body
		} else {
			state.RootIDs = IDs(list)
		}
	}
	for parent, list := range Lists(append(groups, d.All(Membership)...)) {
		if group, ok := state.Groups[parent]; ok {
			for _, node := range list {
				group.Children = append(group.Children, d.Member(node))
			}
			state.Groups[parent] = group
		} else {
			state.RootGroupIDs = IDs(list)
		}
	}
	return state
}

func (t Type[T]) byID(d *Draft, nodes []*Node) map[string]T {
	entities := make(map[string]T, len(nodes))
	for _, node := range nodes {
		entities[node.ID] = *t.Of(d, node)
	}
	return entities
}

// Lists sorts the listed nodes, and returns them by parent.
func Lists(nodes []*Node) map[string][]*Node {
	slices.SortFunc(nodes, byRank)
	byParent := map[string][]*Node{}
	for _, node := range nodes {
		if node.Rank != 0 {
			byParent[node.Parent] = append(byParent[node.Parent], node)
		}
	}
	return byParent
}

// Replace makes the universe's entities those of a state that keeps every
// invariant. A node that is already right is not written.
func (d *Draft) Replace(state *shared.PartialState) {
	old := map[Key]*Node{}
	for _, kind := range allKinds() {
		for _, node := range d.All(kind) {
			old[node.Key] = node
		}
	}
	d.put(state, old)
}

// Add adds the entities of a state that keeps every invariant, and has no id that the universe has.
func (d *Draft) Add(state *shared.PartialState) { d.put(state, nil) }

func allKinds() []Kind { return append(slices.Clone(Entities), Membership) }

// put stores the nodes of a state in place of the old ones.
func (d *Draft) put(state *shared.PartialState, old map[Key]*Node) {
	nodes := make(map[Key]*Node, len(state.Stars))
	Bodies.addNodes(d, nodes, state.Stars)
	Groups.addNodes(d, nodes, state.Groups)
	Belts.addNodes(d, nodes, state.Belts)
	Fields.addNodes(d, nodes, state.SmallBodyFields)
	Disks.addNodes(d, nodes, state.ProtoplanetaryDisks)
	Nebulae.addNodes(d, nodes, state.Nebulae)
	d.link(state, nodes, old)

	ids := map[Kind][]string{}
	for key := range nodes {
		if old[key] == nil {
			d.known[key] = nil // Spares Set a read.
			ids[key.Kind] = append(ids[key.Kind], key.ID)
		}
	}
	for key := range old {
		ids[key.Kind] = append(ids[key.Kind], key.ID)
	}
	for _, kind := range allKinds() {
		slices.Sort(ids[kind])
		for _, id := range ids[kind] {
			d.Set(Key{kind, id}, nodes[Key{kind, id}])
		}
	}
}

func (t Type[T]) addNodes(d *Draft, nodes map[Key]*Node, entities map[string]T) {
	for _, entity := range entities {
		node := t.Node(d, entity)
		nodes[node.Key] = &node
	}
}

// link gives each listed node its parent and rank, and adds the memberships.
func (d *Draft) link(state *shared.PartialState, nodes, old map[Key]*Node) {
	// A node keeps its old rank for as long as that keeps the list in order.
	rank := func(key Key, parent string, previous int64) int64 {
		node := nodes[key]
		if was := old[key]; was != nil && was.Parent == parent && was.Rank > previous {
			node.Parent, node.Rank = parent, was.Rank
		} else {
			node.Parent, node.Rank = parent, d.nextRank()
		}
		return node.Rank
	}
	list := func(kind Kind, parent string, ids []string) {
		var previous int64
		for _, id := range ids {
			previous = rank(Key{kind, id}, parent, previous)
		}
	}

	list(Body, "", state.RootIDs)
	for _, id := range slices.Sorted(maps.Keys(state.Stars)) {
		list(Body, id, state.Stars[id].Children)
	}
	list(Group, "", state.RootGroupIDs)
	for _, id := range slices.Sorted(maps.Keys(state.Groups)) {
		var previous int64
		for _, member := range state.Groups[id].Children {
			key := MemberKey(member)
			if key.Kind == Membership {
				nodes[key] = &Node{Key: key}
			}
			nodes[key].Entry = d.Entry(member)
			previous = rank(key, id, previous)
		}
	}
}
