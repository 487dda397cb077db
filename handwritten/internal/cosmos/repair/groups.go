package repair

import (
	"slices"

	"github.com/tenon/tenon/generated/shared"
)

// member is a system or group as a key; the generated type cannot be one.
type member struct {
	id      string
	isGroup bool
}

func memberOf(child shared.Member) member {
	return member{child.ID, child.Type == shared.MemberTypeGroup}
}

// repairGroups gives each system at most one place, and each group exactly one.
func (r *repairer) repairGroups() {
	groups := r.state.Groups
	places := r.places()
	listed := map[member]bool{}
	stray := func(m member, parent *string) bool {
		if place, exists := places[m]; !exists || listed[m] || !same(place, parent) {
			r.warn("removed a stray %q from %s", m.id, listName("rootGroupIds", parent))
			return true
		}
		listed[m] = true
		return false
	}
	r.state.RootGroupIDs = slices.DeleteFunc(r.state.RootGroupIDs, func(id string) bool { return stray(member{id, true}, nil) })
	ids := sortedKeys(groups)
	for _, id := range ids {
		group := groups[id]
		group.Children = slices.DeleteFunc(group.Children, func(child shared.Member) bool { return stray(memberOf(child), &id) })
		if place := places[member{id, true}]; !same(group.ParentGroupID, place) {
			r.warn("the group %q now belongs in %s", id, listName("rootGroupIds", place))
			group.ParentGroupID = place
		}
		groups[id] = group
	}

	unlisted := slices.DeleteFunc(ids, func(id string) bool { return listed[member{id, true}] })
	for _, id := range r.inPreviousOrder(r.inSavedOrder("groups", unlisted)) {
		parentID := groups[id].ParentGroupID
		r.warn("added %q to %s", id, listName("rootGroupIds", parentID))
		if parentID == nil {
			r.state.RootGroupIDs = append(r.state.RootGroupIDs, id)
			continue
		}
		parent := groups[*parentID]
		parent.Children = append(parent.Children, shared.Member{ID: id, Type: shared.MemberTypeGroup})
		groups[*parentID] = parent
	}
}

// places returns the group that each system and group belongs in, or nil for none.
// A group that lists a member is believed, as that is what the editor draws.
func (r *repairer) places() map[member]*string {
	groups, places := r.state.Groups, map[member]*string{}
	for _, id := range r.state.RootIDs {
		places[member{id, false}] = nil
	}
	for id, group := range groups {
		places[member{id, true}] = nil
		if parent := group.ParentGroupID; parent != nil && has(groups, *parent) {
			places[member{id, true}] = parent
		}
	}
	listers := listersOf(groups, sortedKeys(groups))
	var before map[member][]string
	for _, candidates := range listers {
		if len(candidates) > 1 {
			previous := r.previous().Groups
			before = listersOf(previous, sortedKeys(previous))
			listers = listersOf(groups, r.inSavedOrder("groups", sortedKeys(groups)))
			break
		}
	}
	for m, candidates := range listers {
		if declared, exists := places[m]; exists {
			places[m] = newest(candidates, before[m], declared)
		}
	}
	return places
}

// listersOf returns, for each member, the groups that list it, in the order of ids.
func listersOf(groups map[string]shared.Group, ids []string) map[member][]string {
	listers := map[member][]string{}
	for _, id := range ids {
		for _, child := range groups[id].Children {
			listers[memberOf(child)] = append(listers[memberOf(child)], id)
		}
	}
	return listers
}

// newest picks, of the groups that list one member, the one that it was most likely put in last.
func newest(candidates, before []string, declared *string) *string {
	if fresh := slices.DeleteFunc(slices.Clone(candidates), func(id string) bool { return slices.Contains(before, id) }); len(fresh) > 0 {
		candidates = fresh
	}
	if declared != nil && slices.Contains(candidates, *declared) {
		return declared
	}
	return &candidates[len(candidates)-1]
}

// inPreviousOrder sorts groups that lost their parent as that parent listed them, ahead of those that are new.
func (r *repairer) inPreviousOrder(ids []string) []string {
	if len(ids) < 2 {
		return ids
	}
	previous, rank := r.previous().Groups, map[string]int{}
	for _, group := range previous {
		for i, child := range group.Children {
			if child.Type == shared.MemberTypeGroup {
				rank[child.ID] = i - len(group.Children)
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return rank[a] - rank[b] })
	return ids
}
