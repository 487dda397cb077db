package reducer

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// merge returns an entity with each key of an encoded patch in place of its own.
func merge[T any](r *reducer, t graph.Type[T], entity *T, patch graph.Object) *T {
	return t.Decode(r.Draft, r.Split(t.Encode(r.Draft, entity)).Merge(patch).JSON())
}

func patchOf[P any](r *reducer, patch *P, encode func(*codec.Encoder, *P)) graph.Object {
	return r.Split(graph.Encode(r.Draft, patch, encode))
}

func (r *reducer) VisitAddStar(c *shared.AddStar) (Effect, error) {
	if rejection := r.needUnused("/id", graph.Body, c.ID, "updateStar"); rejection != nil {
		return Effect{}, rejection
	}
	if parent := c.Payload.ParentID; parent != nil {
		if rejection := r.need("/payload/parentId", graph.Body, *parent); rejection != nil {
			return Effect{}, rejection
		}
	}
	body := graph.Bodies.Decode(r.Draft, graph.Encode(r.Draft, &c.Payload, shared.EncodeNewBody))
	body.ID = c.ID
	r.Append(graph.Bodies.Node(r.Draft, *body), codec.Or(body.ParentID, ""))

	if sent := c.Payload.ID; sent != nil && *sent != c.ID {
		r.warn("the payload's id %s was ignored: the body's id is %s", words.Quote(*sent), words.Quote(c.ID))
	}
	if len(c.Payload.Children) > 0 {
		r.warn("the payload's children were ignored; give %s satellites with addStar or attachStar", words.Quote(c.ID))
	}
	r.reviewBody(nil, body)
	return r.done(about("starAdded", c.ID))
}

func (r *reducer) VisitUpdateStar(c *shared.UpdateStar) (Effect, error) {
	node := r.Node(graph.Body, c.ID)
	if node == nil {
		return Effect{}, r.missing(about("starNotFound", c.ID), "/id", graph.Body, c.ID)
	}
	if rejection := r.needSameBodyLinks(node, &c.Payload); rejection != nil {
		return Effect{}, rejection
	}
	before := graph.Bodies.Of(r.Draft, node)
	body := merge(r, graph.Bodies, before, patchOf(r, &c.Payload, shared.EncodeBodyPatch))
	graph.Bodies.Put(r.Draft, body)
	if node.Rank == 0 && !codec.Or(body.IsRoguePlanet, false) {
		r.Append(*r.Node(graph.Body, c.ID), "")
		r.effect.NeedsSnapshot = true
	}
	r.reviewBody(before, body)
	return r.done(about("starUpdated", c.ID))
}

func (r *reducer) needSameBodyLinks(node *graph.Node, patch *shared.BodyPatch) *Rejection {
	const fix = "; leave it out, and move a body with attachStar or detachStar"
	if patch.ParentID.Set && !isParent(patch.ParentID.Value, node.Parent) {
		return invalid("linkChanged", "/payload/parentId", "updateStar cannot change a body's parent"+fix)
	}
	if patch.Children != nil && !slices.Equal(patch.Children, graph.IDs(r.Under(graph.Body, node.ID))) {
		return invalid("linkChanged", "/payload/children", "updateStar cannot change a body's children"+fix)
	}
	return needSameID("/payload/id", patch.ID, node.ID)
}

func (r *reducer) VisitRemoveStar(c *shared.RemoveStar) (Effect, error) {
	node := r.Node(graph.Body, c.ID)
	if node == nil {
		return Effect{}, r.missing(about("starNotFound", c.ID), "/id", graph.Body, c.ID)
	}
	removed := graph.IDs(r.Subtree(node))
	for _, id := range removed {
		r.Set(graph.Key{Kind: graph.Body, ID: id}, nil)
	}
	r.ungroup(node)
	for _, kind := range graph.Hosted {
		r.removeHosted(kind, removed)
	}
	return r.done(shared.Event{Type: "starRemoved", ID: &c.ID, RemovedIDs: removed})
}

func (r *reducer) removeHosted(kind graph.Kind, hosts []string) {
	ids := graph.IDs(r.Under(kind, hosts...))
	for _, id := range ids {
		r.Set(graph.Key{Kind: kind, ID: id}, nil)
		switch kind {
		case graph.Field:
			r.followWith(&shared.RemoveSmallBodyField{ID: id})
		case graph.Disk:
			r.followWith(&shared.RemoveProtoplanetaryDisk{ID: id})
		default:
			r.effect.NeedsSnapshot = true
		}
	}
	if len(ids) > 0 {
		r.warn("also removed %s, left without a centre: %s", words.Count(len(ids), string(kind)), graph.QuoteAll(ids, namedAtMost))
	}
}

// ungroup takes a body that stops being a system out of its group, and returns that group or "".
func (r *reducer) ungroup(body *graph.Node) string {
	if !body.IsSystem() {
		return ""
	}
	membership := r.Node(graph.Membership, body.ID)
	if membership == nil {
		return ""
	}
	r.Set(membership.Key, nil)
	r.followWith(&shared.RemoveFromGroup{GroupID: membership.Parent, ChildID: body.ID})
	r.guardNamesake(graph.Group, body.ID, membership.Parent)
	return membership.Parent
}

func (r *reducer) VisitAttachStar(c *shared.AttachStar) (Effect, error) {
	failed := func(reason string) shared.Event {
		return shared.Event{Type: "attachFailed", Reason: &reason, ChildID: &c.ChildID, ParentID: &c.ParentID}
	}
	child, parent := r.Node(graph.Body, c.ChildID), r.Node(graph.Body, c.ParentID)
	switch {
	case child == nil:
		return Effect{}, r.missing(failed("notFound"), "/childId", graph.Body, c.ChildID)
	case parent == nil:
		return Effect{}, r.missing(failed("notFound"), "/parentId", graph.Body, c.ParentID)
	case c.ChildID == c.ParentID:
		return Effect{}, reject(failed("cycle"), "/parentId", "a body cannot orbit itself, which would be a cycle; name another parent")
	case r.Within(parent, child):
		return Effect{}, reject(failed("cycle"), "/parentId", "%[1]s is a descendant of %[2]s, so this would make a cycle; first send detachStar for %[1]s",
			words.Quote(c.ParentID), words.Quote(c.ChildID))
	}
	r.Append(*child, c.ParentID)
	if group := r.ungroup(child); group != "" {
		r.warn("%s is no longer a system, so it left the group %s", words.Quote(c.ChildID), words.Quote(group))
	}
	r.reviewBody(graph.Bodies.Of(r.Draft, child), graph.Bodies.Get(r.Draft, c.ChildID))
	return r.done(shared.Event{Type: "starAttached", ChildID: &c.ChildID, ParentID: &c.ParentID})
}

func (r *reducer) VisitDetachStar(c *shared.DetachStar) (Effect, error) {
	failed := shared.Event{Type: "detachFailed", Reason: new("notAttached"), ChildID: &c.ChildID}
	body := graph.Bodies.Get(r.Draft, c.ChildID)
	switch {
	case body == nil:
		return Effect{}, r.missing(failed, "/childId", graph.Body, c.ChildID)
	case body.ParentID == nil:
		return Effect{}, reject(failed, "/childId", "%s has no parent to be detached from", words.Quote(c.ChildID))
	}
	body.OrbitalDistance, body.ParentID = 0, nil
	r.Append(graph.Bodies.Node(r.Draft, *body), "")
	return r.done(shared.Event{Type: "starDetached", ChildID: &c.ChildID})
}

func (r *reducer) VisitUpdateRing(c *shared.UpdateRing) (Effect, error) {
	body := graph.Bodies.Get(r.Draft, c.PlanetID)
	if body == nil {
		return Effect{}, r.missing(about("starNotFound", c.PlanetID), "/planetId", graph.Body, c.PlanetID)
	}
	before := *body
	ring := codec.Or(body.Ring, shared.Ring{
		InnerRadiusMultiplier: 1.5, OuterRadiusMultiplier: 3, Thickness: body.Radius * 0.1,
		Opacity: 0.6, Albedo: 0.8, Density: 0.6, Color: body.Color,
	})
	merged := patchOf(r, &ring, shared.EncodeRing).Merge(patchOf(r, &c.Patch, shared.EncodeRingPatch))
	body.Ring = graph.Decode(r.Draft, merged.JSON(), shared.DecodeRing)
	graph.Bodies.Put(r.Draft, body)
	r.reviewBody(&before, body)
	return r.done(shared.Event{Type: "ringUpdated", PlanetID: &c.PlanetID})
}

func (r *reducer) VisitRemoveRing(c *shared.RemoveRing) (Effect, error) {
	failed := shared.Event{Type: "ringNotFound", PlanetID: &c.PlanetID}
	body := graph.Bodies.Get(r.Draft, c.PlanetID)
	switch {
	case body == nil:
		return Effect{}, r.missing(failed, "/planetId", graph.Body, c.PlanetID)
	case body.Ring == nil:
		return Effect{}, reject(failed, "/planetId", "%s has no ring", words.Quote(c.PlanetID))
	}
	body.Ring = nil
	graph.Bodies.Put(r.Draft, body)
	return r.done(shared.Event{Type: "ringRemoved", PlanetID: &c.PlanetID})
}
