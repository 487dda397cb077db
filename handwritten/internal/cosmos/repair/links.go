package repair

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/tenon/tenon/generated/shared"
)

// repairLinks makes both ends of every link agree, and drops what hangs on an entity that is gone.
func (r *repairer) repairLinks() {
	s := &r.state
	matchKeys(r, s.Stars, func(body *shared.Body) *string { return &body.ID })
	matchKeys(r, s.Groups, func(group *shared.Group) *string { return &group.ID })
	matchKeys(r, s.Belts, func(belt *shared.Belt) *string { return &belt.ID })
	matchKeys(r, s.SmallBodyFields, func(field *shared.Field) *string { return &field.ID })
	matchKeys(r, s.ProtoplanetaryDisks, func(disk *shared.Disk) *string { return &disk.ID })
	matchKeys(r, s.Nebulae, func(nebula *shared.Nebula) *string { return &nebula.ID })

	r.settleParents()
	r.listBodies()
	r.repairGroups()

	dropUnhosted(r, "belt", s.Belts, func(belt shared.Belt) string { return belt.ParentID })
	dropUnhosted(r, "field", s.SmallBodyFields, func(field shared.Field) string { return field.HostStarID })
	dropUnhosted(r, "disk", s.ProtoplanetaryDisks, func(disk shared.Disk) string { return disk.CentralStarID })
}

// matchKeys believes the key, since that is what links name.
func matchKeys[T any](r *repairer, entities map[string]T, idOf func(*T) *string) {
	for _, key := range sortedKeys(entities) {
		entity := entities[key]
		if id := idOf(&entity); *id != key && key != "" {
			r.warn("%q is kept under the key %q, which is now its id", *id, key)
			*id = key
			entities[key] = entity
		}
	}
}

func dropUnhosted[T any](r *repairer, kind string, entities map[string]T, hostOf func(T) string) {
	for _, id := range sortedKeys(entities) {
		if host := hostOf(entities[id]); !has(r.state.Stars, host) {
			r.warn("removed the %s %q, as its body %q is gone", kind, id, host)
			delete(entities, id)
		}
	}
}

// settleParents believes a parentId that names a body. A body without one
// belongs to a body that lists it, unless it is listed as a root.
func (r *repairer) settleParents() {
	stars := r.state.Stars
	ids := sortedKeys(stars)
	listedBy := map[string]*string{}
	for i, id := range ids {
		for _, child := range stars[id].Children {
			listedBy[child] = &ids[i]
		}
	}
	for _, id := range r.state.RootIDs {
		delete(listedBy, id)
	}
	for _, id := range ids {
		body := stars[id]
		switch {
		case body.ParentID != nil && has(stars, *body.ParentID):
			continue
		case listedBy[id] != nil:
			r.warn("the body %q now has the parent %q, which lists it", id, *listedBy[id])
		case body.ParentID != nil:
			r.warn("the body %q is now a root, as its parent %q is gone", id, *body.ParentID)
		}
		body.ParentID = listedBy[id]
		stars[id] = body
	}
}

// listBodies makes rootIds and each list of children hold exactly the bodies that belong there.
func (r *repairer) listBodies() {
	stars, listed := r.state.Stars, map[string]bool{}
	prune := func(list []string, parent *string) []string {
		return slices.DeleteFunc(list, func(id string) bool {
			if !has(stars, id) || listed[id] || !same(stars[id].ParentID, parent) {
				r.warn("removed a stray %q from %s", id, listName("rootIds", parent))
				return true
			}
			listed[id] = true
			return false
		})
	}
	r.state.RootIDs = prune(r.state.RootIDs, nil)
	var unlisted []string
	ids := sortedKeys(stars)
	for _, id := range ids {
		body := stars[id]
		body.Children = prune(body.Children, &id)
		stars[id] = body
	}
	for _, id := range ids {
		body := stars[id]
		if rogue := body.ParentID == nil && body.IsRoguePlanet != nil && *body.IsRoguePlanet; !listed[id] && !rogue {
			unlisted = append(unlisted, id)
		}
	}
	for _, id := range r.inSavedOrder("stars", unlisted) {
		parentID := stars[id].ParentID
		r.warn("added %q to %s", id, listName("rootIds", parentID))
		if parentID == nil {
			r.state.RootIDs = append(r.state.RootIDs, id)
			continue
		}
		parent := stars[*parentID]
		parent.Children = append(parent.Children, id)
		stars[*parentID] = parent
	}
}

func listName(rootList string, parent *string) string {
	if parent == nil {
		return rootList
	}
	return "the children of " + strconv.Quote(*parent)
}

func sortedKeys[T any](entities map[string]T) []string { return slices.Sorted(maps.Keys(entities)) }

func has[K comparable, T any](entities map[K]T, id K) bool {
	_, ok := entities[id]
	return ok
}

func same(a, b *string) bool { return a == b || (a != nil && b != nil && *a == *b) }

// inSavedOrder sorts ids as the saved text has them in one of its maps, which is the order that the editor made them in.
func (r *repairer) inSavedOrder(field string, ids []string) []string {
	if len(ids) < 2 {
		return ids
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(r.saved, &fields) != nil {
		return ids
	}
	rank := map[string]int{}
	decoder := json.NewDecoder(bytes.NewReader(fields[field]))
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(new(json.RawMessage)) {
		token, _ := decoder.Token()
		key, _ := token.(string)
		rank[key] = len(rank)
	}
	slices.SortStableFunc(ids, func(a, b string) int { return rank[a] - rank[b] })
	return ids
}
