package graph

import (
	"maps"
	"slices"
)

// Change is what became of one node. Before or After is nil where it did not exist.
type Change struct {
	Key
	Before, After *Node
	// ListOnly marks a body or group whose children changed while its own node
	// did not. Before and After are both nil.
	ListOnly bool
}

// Checkpoint returns what changed since the last one: the entities, and then the memberships.
func (d *Draft) Checkpoint() []Change {
	changes := d.step[:0]
	for _, change := range d.step {
		if change.After = d.known[change.Key]; !same(change.Before, change.After) {
			changes = append(changes, change)
		}
	}
	d.step, d.inStep = nil, map[Key]bool{}
	isMembership := func(change Change) bool { return change.Kind == Membership }
	var memberships []Change
	for _, change := range changes {
		if isMembership(change) {
			memberships = append(memberships, change)
		}
	}
	changes = append(slices.DeleteFunc(changes, isMembership), memberships...)
	return slices.Insert(changes, len(changes)-len(memberships), relisted(changes)...)
}

// relisted returns the parents whose lists the changes touched, less those that changed themselves.
func relisted(changes []Change) []Change {
	seen := make(map[Key]bool, len(changes))
	for _, change := range changes {
		seen[change.Key] = true
	}
	var parents []Change
	for _, change := range changes {
		if change.Before != nil && change.After != nil && change.Before.Rank == change.After.Rank {
			continue
		}
		for _, node := range []*Node{change.Before, change.After} {
			if node == nil || node.Rank == 0 || node.Parent == "" {
				continue
			}
			parent := Key{Group, node.Parent}
			if node.Kind == Body {
				parent.Kind = Body
			}
			if !seen[parent] {
				seen[parent] = true
				parents = append(parents, Change{Key: parent, ListOnly: true})
			}
		}
	}
	return parents
}

// Pending returns every difference between the draft and its source, in order of key.
func (d *Draft) Pending() []Change {
	var changes []Change
	for _, kind := range slices.Sorted(maps.Keys(d.stored)) {
		for _, id := range slices.Sorted(maps.Keys(d.stored[kind])) {
			key := Key{kind, id}
			if before, after := d.stored[kind][id], d.known[key]; !same(before, after) {
				changes = append(changes, Change{Key: key, Before: before, After: after})
			}
		}
	}
	return changes
}

// Undo puts back the Before of each change.
func (d *Draft) Undo(changes []Change) {
	ids := map[Kind][]string{}
	for _, change := range changes {
		ids[change.Kind] = append(ids[change.Kind], change.ID)
	}
	for kind := range ids {
		d.Prefetch(kind, ids[kind])
	}
	for _, change := range changes {
		d.Set(change.Key, change.Before)
	}
}
