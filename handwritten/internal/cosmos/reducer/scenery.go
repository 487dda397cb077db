package reducer

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// scenery is the rules that fields, disks and nebulae have in common.
type scenery[T any] struct {
	graph.Type[T]
	// event begins the type of each event about one of them.
	event string
	// check warns of one that was just added or changed.
	check func(r *reducer, entity *T)
	// hidden reports whether one is switched off.
	hidden func(entity *T) bool
}

var (
	fields = scenery[shared.Field]{graph.Fields, "smallBodyField", (*reducer).checkField,
		func(f *shared.Field) bool { return !codec.Or(f.Visible, true) }}
	disks = scenery[shared.Disk]{graph.Disks, "protoplanetaryDisk", (*reducer).checkDisk,
		func(*shared.Disk) bool { return false }}
	nebulae = scenery[shared.Nebula]{graph.Nebulae, "nebula", (*reducer).checkNebula,
		func(n *shared.Nebula) bool { return !codec.Or(n.Visible, true) }}
)

func (s scenery[T]) needHost(r *reducer, pointer string, entity *T) *Rejection {
	if s.Host == nil {
		return nil
	}
	return r.need(pointer+"/"+s.HostField, graph.Body, s.Host(entity))
}

func (s scenery[T]) set(r *reducer, pointer, event string, entities map[string]T) (Effect, error) {
	ids := slices.Sorted(maps.Keys(entities))
	for _, id := range ids {
		entity := entities[id]
		if s.ID(&entity) != id {
			return Effect{}, invalid("keyMismatch", pointer+pointerTo(id, "id"), keyMismatch, words.Quote(s.ID(&entity)), words.Quote(id))
		}
		if rejection := s.needHost(r, pointer+pointerTo(id), &entity); rejection != nil {
			return Effect{}, rejection
		}
	}
	for _, id := range warnRemoved(r, s.Type, entities, namedInSet) {
		r.Set(graph.Key{Kind: s.Kind, ID: id}, nil)
	}
	r.Prefetch(s.Kind, ids)
	var changed []*T
	for _, id := range ids {
		entity, old := entities[id], r.Node(s.Kind, id)
		if node := s.Node(r.Draft, entity); old == nil || !bytes.Equal(old.Doc, node.Doc) {
			r.Set(node.Key, &node)
			changed = append(changed, &entity)
		}
	}
	for _, entity := range changed {
		if len(r.effect.doubts) < namedAtMost {
			review(r, s.Type, entity, s.check)
		}
	}
	return r.done(shared.Event{Type: event})
}

func (s scenery[T]) update(r *reducer, id string, sentID *string, patch graph.Object) (Effect, error) {
	entity := s.Get(r.Draft, id)
	if entity == nil {
		return Effect{}, r.missing(about(s.event+"NotFound", id), "/id", s.Kind, id)
	}
	if rejection := needSameID("/patch/id", sentID, id); rejection != nil {
		return Effect{}, rejection
	}
	entity = merge(r, s.Type, entity, patch)
	if rejection := s.needHost(r, "/patch", entity); rejection != nil {
		return Effect{}, rejection
	}
	s.Put(r.Draft, entity)
	review(r, s.Type, entity, func(r *reducer, entity *T) {
		s.check(r, entity)
		if s.hidden(entity) && patch.Get("visible") == nil {
			r.warn("the %s %s will not show until its visible is true", s.Kind, words.Quote(id))
		}
	})
	return r.done(about(s.event+"Updated", id))
}

func (s scenery[T]) remove(r *reducer, id string) (Effect, error) {
	node := r.Node(s.Kind, id)
	if node == nil {
		return Effect{}, r.missing(about(s.event+"NotFound", id), "/id", s.Kind, id)
	}
	r.Set(node.Key, nil)
	return r.done(about(s.event+"Removed", id))
}

func (r *reducer) VisitSetSmallBodyFields(c *shared.SetSmallBodyFields) (Effect, error) {
	return fields.set(r, "/fields", "smallBodyFieldsSet", c.Fields)
}

func (r *reducer) VisitUpdateSmallBodyField(c *shared.UpdateSmallBodyField) (Effect, error) {
	return fields.update(r, c.ID, c.Patch.ID, patchOf(r, &c.Patch, shared.EncodeFieldPatch))
}

func (r *reducer) VisitRemoveSmallBodyField(c *shared.RemoveSmallBodyField) (Effect, error) {
	return fields.remove(r, c.ID)
}

func (r *reducer) VisitSetProtoplanetaryDisks(c *shared.SetProtoplanetaryDisks) (Effect, error) {
	return disks.set(r, "/disks", "protoplanetaryDisksSet", c.Disks)
}

func (r *reducer) VisitAddProtoplanetaryDisk(c *shared.AddProtoplanetaryDisk) (Effect, error) {
	if rejection := r.needUnused("/disk/id", graph.Disk, c.Disk.ID, "updateProtoplanetaryDisk"); rejection != nil {
		return Effect{}, rejection
	}
	if rejection := disks.needHost(r, "/disk", &c.Disk); rejection != nil {
		return Effect{}, rejection
	}
	disks.Put(r.Draft, &c.Disk)
	review(r, disks.Type, &c.Disk, disks.check)
	return r.done(about("protoplanetaryDiskAdded", c.Disk.ID))
}

func (r *reducer) VisitUpdateProtoplanetaryDisk(c *shared.UpdateProtoplanetaryDisk) (Effect, error) {
	return disks.update(r, c.ID, c.Patch.ID, patchOf(r, &c.Patch, shared.EncodeDiskPatch))
}

func (r *reducer) VisitRemoveProtoplanetaryDisk(c *shared.RemoveProtoplanetaryDisk) (Effect, error) {
	return disks.remove(r, c.ID)
}

func (r *reducer) VisitSetNebulae(c *shared.SetNebulae) (Effect, error) {
	return nebulae.set(r, "/nebulae", "nebulaeSet", c.Nebulae)
}

func (r *reducer) VisitUpdateNebula(c *shared.UpdateNebula) (Effect, error) {
	return nebulae.update(r, c.ID, c.Patch.ID, patchOf(r, &c.Patch, shared.EncodeNebulaPatch))
}

func (r *reducer) VisitRemoveNebula(c *shared.RemoveNebula) (Effect, error) {
	return nebulae.remove(r, c.ID)
}
