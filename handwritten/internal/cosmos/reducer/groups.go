package reducer

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (r *reducer) VisitAddGroup(c *shared.AddGroup) (Effect, error) {
	if rejection := r.needUnused("/id", graph.Group, c.ID, "updateGroup"); rejection != nil {
		return Effect{}, rejection
	}
	if parent := c.Payload.ParentGroupID; parent != nil {
		if rejection := r.need("/payload/parentGroupId", graph.Group, *parent); rejection != nil {
			return Effect{}, rejection
		}
	}
	group := graph.Groups.Decode(r.Draft, graph.Encode(r.Draft, &c.Payload, shared.EncodeNewGroup))
	group.ID = c.ID
	r.Append(graph.Groups.Node(r.Draft, *group), codec.Or(group.ParentGroupID, ""))

	anyMoved := false
	for i, member := range c.Payload.Children {
		if rejection := r.needPlaceable(pointerTo("payload", "children", i, "id"), member, c.ID, rejected("cycle")); rejection != nil {
			return Effect{}, rejection
		}
		place := r.place(member)
		if place != nil && place.Parent == c.ID {
			return Effect{}, invalid("duplicateId", pointerTo("payload", "children", i), "%s is listed twice; list it once", words.Quote(member.ID))
		}
		anyMoved = anyMoved || place != nil
		r.put(member, c.ID)
	}
	if anyMoved {
		empty := *c
		empty.Payload.Children = nil
		r.effect.Editor = []shared.Command{&empty}
		r.moveInEditor(c.ID, c.Payload.Children...)
	}
	if sent := c.Payload.ID; sent != nil && *sent != c.ID {
		r.warn("the payload's id %s was ignored: the group's id is %s", words.Quote(*sent), words.Quote(c.ID))
	}
	r.reviewGroup(c.ID)
	return r.done(about("groupAdded", c.ID))
}

func (r *reducer) VisitUpdateGroup(c *shared.UpdateGroup) (Effect, error) {
	node := r.Node(graph.Group, c.ID)
	if node == nil {
		return Effect{}, r.missing(about("groupNotFound", c.ID), "/id", graph.Group, c.ID)
	}
	if rejection := r.needSameGroupLinks(node, &c.Payload); rejection != nil {
		return Effect{}, rejection
	}
	graph.Groups.Put(r.Draft, merge(r, graph.Groups, graph.Groups.Of(r.Draft, node), patchOf(r, &c.Payload, shared.EncodeGroupPatch)))
	for _, member := range c.Payload.Children {
		place := *r.place(member)
		place.Entry = r.Entry(member)
		r.Set(place.Key, &place)
	}
	if c.Payload.Position != nil {
		r.reviewGroup(c.ID)
	}
	return r.done(about("groupUpdated", c.ID))
}

func (r *reducer) needSameGroupLinks(node *graph.Node, patch *shared.GroupPatch) *Rejection {
	if patch.ParentGroupID.Set && !isParent(patch.ParentGroupID.Value, node.Parent) {
		return invalid("linkChanged", "/payload/parentGroupId", "updateGroup cannot change a group's parent; leave it out, and use moveToGroup")
	}
	isAt := func(member shared.Member, place *graph.Node) bool { return graph.MemberKey(member) == place.Key }
	if patch.Children != nil && !slices.EqualFunc(patch.Children, r.Members(node.ID), isAt) {
		return invalid("linkChanged", "/payload/children",
			"updateGroup cannot change a group's members; leave it out, and use addToGroup, removeFromGroup or moveToGroup")
	}
	return needSameID("/payload/id", patch.ID, node.ID)
}

func (r *reducer) VisitRemoveGroup(c *shared.RemoveGroup) (Effect, error) {
	node := r.Node(graph.Group, c.ID)
	if node == nil {
		return Effect{}, r.missing(about("groupNotFound", c.ID), "/id", graph.Group, c.ID)
	}
	r.Set(node.Key, nil)
	r.guardNamesake(graph.Membership, c.ID, node.Parent)
	for _, place := range r.Members(c.ID) {
		if place.Kind == graph.Membership {
			r.Set(place.Key, nil)
			continue
		}
		member := shared.Member{ID: place.ID, Type: shared.MemberTypeGroup}
		r.put(member, node.Parent)
		if node.Parent != "" {
			r.followWith(&shared.AddToGroup{GroupID: node.Parent, Child: member})
		}
	}
	return r.done(about("groupRemoved", c.ID))
}

func (r *reducer) VisitAddToGroup(c *shared.AddToGroup) (Effect, error) {
	if r.Node(graph.Group, c.GroupID) == nil {
		return Effect{}, r.missing(about("groupNotFound", c.GroupID), "/groupId", graph.Group, c.GroupID)
	}
	if rejection := r.needPlaceable("/child/id", c.Child, c.GroupID, rejected("cycle")); rejection != nil {
		return Effect{}, rejection
	}
	if place := r.place(c.Child); place != nil && place.Parent == c.GroupID {
		return r.done(shared.Event{Type: "childAlreadyInGroup", GroupID: &c.GroupID, ChildID: &c.Child.ID})
	} else if place != nil && place.Parent != "" {
		r.warn("%s left the group %s, as it can be in only one", words.Quote(c.Child.ID), words.Quote(place.Parent))
		r.moveInEditor(c.GroupID, c.Child)
	}
	r.put(c.Child, c.GroupID)
	r.reviewMember(c.Child)
	return r.done(shared.Event{Type: "childAddedToGroup", GroupID: &c.GroupID, ChildID: &c.Child.ID})
}

func (r *reducer) VisitRemoveFromGroup(c *shared.RemoveFromGroup) (Effect, error) {
	if r.Node(graph.Group, c.GroupID) == nil {
		return Effect{}, r.missing(about("groupNotFound", c.GroupID), "/groupId", graph.Group, c.GroupID)
	}
	removed, where := 0, ""
	for _, memberType := range shared.MemberTypeValues {
		member := shared.Member{ID: c.ChildID, Type: memberType}
		if place := r.place(member); place != nil && place.Parent == c.GroupID {
			r.put(member, "")
			removed++
		} else if place != nil && place.Parent != "" {
			where = "; it is in " + words.Quote(place.Parent)
		}
	}
	if removed == 0 {
		if nearest := codec.Nearest(c.ChildID, graph.IDs(r.Members(c.GroupID))); where == "" && nearest != "" {
			where = "; did you mean " + words.Quote(nearest) + "?"
		}
		return Effect{}, reject(shared.Event{Type: "childNotInGroup", GroupID: &c.GroupID, ChildID: &c.ChildID}, "/childId",
			"%s is not a member of the group %s%s", words.Quote(c.ChildID), words.Quote(c.GroupID), where)
	}
	// The editor frees a group only if it comes before a system of the same id.
	r.effect.NeedsSnapshot = removed > 1
	return r.done(shared.Event{Type: "childRemovedFromGroup", GroupID: &c.GroupID, ChildID: &c.ChildID})
}

func (r *reducer) VisitMoveToGroup(c *shared.MoveToGroup) (Effect, error) {
	target := codec.Or(c.TargetGroupID, "")
	if c.TargetGroupID != nil && r.Node(graph.Group, target) == nil {
		return Effect{}, r.missing(about("groupNotFound", target), "/targetGroupId", graph.Group, target)
	}
	member := shared.Member{ID: c.ChildID, Type: c.ChildType}
	cycle := shared.Event{Type: "moveToGroupFailed", Reason: new("cycle"), ChildID: &c.ChildID, TargetGroupID: codec.Some(c.TargetGroupID)}
	if rejection := r.needPlaceable("/childId", member, target, cycle); rejection != nil {
		return Effect{}, rejection
	}
	r.put(member, target)
	r.reviewMember(member)
	return r.done(shared.Event{Type: "movedToGroup", ChildID: &c.ChildID, TargetGroupID: codec.Some(c.TargetGroupID)})
}

// needPlaceable refuses a member that cannot go in a group that exists, or in none if that is "".
func (r *reducer) needPlaceable(pointer string, member shared.Member, group string, cycle shared.Event) *Rejection {
	if member.Type == shared.MemberTypeSystem {
		return r.needSystem(pointer, member.ID)
	}
	if rejection := r.need(pointer, graph.Group, member.ID); rejection != nil {
		return rejection
	}
	if group != "" && r.Within(r.Node(graph.Group, group), r.Node(graph.Group, member.ID)) {
		return reject(cycle, pointer, "the group %s cannot go in %s, which is itself or lies inside it: that would make a cycle",
			words.Quote(member.ID), words.Quote(group))
	}
	return nil
}

func (r *reducer) needSystem(pointer, id string) *Rejection {
	switch body := r.Node(graph.Body, id); {
	case body == nil:
		return r.need(pointer, graph.Body, id)
	case body.Parent != "":
		return invalid("notASystem", pointer, "%s orbits %s, and only a body in rootIds can be in a group; name its system's root, or first send detachStar",
			words.Quote(id), words.Quote(body.Parent))
	case !body.IsSystem():
		return invalid("notASystem", pointer, "%s is a rogue planet outside rootIds, and only a body in rootIds can be in a group", words.Quote(id))
	}
	return nil
}

// place returns the node that holds a member's place: nil for an ungrouped system.
func (r *reducer) place(member shared.Member) *graph.Node {
	key := graph.MemberKey(member)
	return r.Node(key.Kind, key.ID)
}

// put moves a member to the end of a group, or out of all groups if that is "".
func (r *reducer) put(member shared.Member, group string) {
	node := codec.Or(r.place(member), graph.Node{Key: graph.MemberKey(member)})
	if group == "" && node.Kind == graph.Membership {
		r.Set(node.Key, nil)
		return
	}
	node.Entry = r.Entry(member)
	r.Append(node, group)
}

// moveInEditor has the editor move members, where adding them would leave each in two places.
func (r *reducer) moveInEditor(group string, members ...shared.Member) {
	for _, member := range members {
		r.effect.Editor = append(r.effect.Editor, &shared.MoveToGroup{ChildID: member.ID, ChildType: member.Type, TargetGroupID: &group})
		// A move has no room for unknown fields.
		r.effect.NeedsSnapshot = r.effect.NeedsSnapshot || len(member.Extra) > 0
	}
}

// guardNamesake is for when the editor drops a member of a group by id alone, and
// so would also drop one of the other kind that has the same id.
func (r *reducer) guardNamesake(other graph.Kind, id, group string) {
	if namesake := r.Node(other, id); namesake != nil && namesake.Parent == group {
		r.effect.NeedsSnapshot = true
	}
}
