package cosmos_test

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
)

type object = cosmostest.Object

// dice makes well-formed commands over so few ids that they often clash, across kinds too.
type dice struct {
	*rand.Rand
	state object
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) anyID() string { return pick(d, "a", "b", "c", "d", "e", "f/~", "g\x00", "ĥ") }

// id is usually one that exists in a field of the state.
func (d dice) id(field string) string {
	if ids := slices.Sorted(maps.Keys(d.state[field].(object))); len(ids) > 0 && d.IntN(10) > 0 {
		return pick(d, ids...)
	}
	return d.anyID()
}

// having is usually the id of an entity whose key holds something, and that value.
func (d dice) having(field, key string) (string, any) {
	for range 8 {
		id := d.id(field)
		entity, _ := d.state[field].(object)[id].(object)
		if list, isList := entity[key].([]any); isList && len(list) > 0 {
			return id, pick(d, list...)
		} else if !isList && entity[key] != nil {
			return id, entity[key]
		}
	}
	return d.anyID(), d.member()
}

func (d dice) idOrNull(field string) any { return pick[any](d, nil, d.id(field)) }

func (d dice) member() object {
	member := pick(d, object{"id": d.id("stars"), "type": "system"}, object{"id": d.id("groups"), "type": "group"})
	if d.IntN(8) == 0 {
		member["note"] = d.IntN(3)
	}
	return member
}

func (d dice) body() object {
	return object{
		"name": "n", "parentId": d.idOrNull("stars"), "mass": 1, "radius": d.Float64(), "color": "#fff",
		"orbitalDistance": d.IntN(3), "orbitalSpeed": 1, "isRoguePlanet": d.IntN(3) == 0,
	}
}

// scenery is valid as a field, a disk, a nebula or a belt, whose unknown fields it all keeps.
func (d dice) scenery(id string) object {
	host := d.id("stars")
	return object{
		"id": id, "name": "n", "systemId": "s", "hostStarId": host, "centralStarId": host, "parentId": host, "regionLabel": "r",
		"beltType": "main", "style": "thin", "innerRadius": 1, "outerRadius": 2, "thickness": 1, "particleCount": 1, "opacity": 1,
		"baseColor": "red", "highlightColor": "red", "accentColor": "red", "brightness": 1, "clumpiness": 0, "isIcy": false,
		"rotationSpeedMultiplier": 1, "seed": pick[any](d, 7, "7"), "position": object{"x": 0, "y": 0, "z": 0}, "radius": 1,
		"density": 1, "noiseScale": 1, "noiseDetail": 1, "eccentricity": 0, "inclination": 0, "asteroidCount": 0, "asteroidIds": []any{},
	}
}

func (d dice) sceneryMap() object {
	all := object{}
	for range d.IntN(4) {
		id := d.anyID()
		all[id] = d.scenery(pick(d, id, id, id, id, id, d.anyID()))
	}
	return all
}

func (d dice) patch(links ...string) object {
	patch := pick(d, object{}, object{"name": d.anyID()}, object{"own": []any{d.IntN(2)}}, object{"id": d.anyID()})
	if len(links) > 0 && d.IntN(3) == 0 {
		patch[links[0]] = d.id(links[1])
	}
	return patch
}

// snapshot is the state with belts and an unlisted rogue, and sometimes with a link broken.
func (d dice) snapshot() object {
	snapshot := maps.Clone(d.state)
	stars := maps.Clone(d.state["stars"].(object))
	snapshot["stars"], snapshot["belts"] = stars, d.sceneryMap()
	if id := d.anyID(); stars[id] == nil || d.IntN(4) == 0 {
		rogue := d.body()
		maps.Copy(rogue, object{"id": id, "children": []any{}, "orbitalPhase": 0, "parentId": nil, "isRoguePlanet": d.IntN(8) > 0})
		stars[id] = rogue
	}
	for _, field := range []string{"rootIds", "rootGroupIds"} {
		ids := slices.Clone(d.state[field].([]any))
		d.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		snapshot[field] = ids
	}
	return snapshot
}

func (d dice) command() object {
	commandType := pick(d, shared.CommandVariants...).Name
	if d.IntN(3) == 0 {
		commandType = pick(d, "addStar", "addStar", "addGroup", "addToGroup", "moveToGroup", "updateStar")
	}
	star, group := d.id("stars"), d.id("groups")
	field, disk, nebula, member := d.id("smallBodyFields"), d.id("protoplanetaryDisks"), d.id("nebulae"), d.member()
	satellite, _ := d.having("stars", "parentId")
	ringed, _ := d.having("stars", "ring")
	holder, held := d.having("groups", "children")
	command := map[string]object{
		"tick":       {"dt": pick(d, 0, 0.1, -2, 1.7e308)},
		"addStar":    {"id": d.anyID(), "payload": d.body()},
		"updateStar": {"id": star, "payload": pick(d, d.patch("parentId", "stars"), object{"isRoguePlanet": d.IntN(3) == 0}, object{"children": []any{}})},
		"removeStar": {"id": star},
		"attachStar": {"childId": star, "parentId": d.id("stars")},
		"detachStar": {"childId": pick(d, satellite, satellite, star)},
		"addGroup": {"id": d.anyID(), "payload": object{
			"name": "g", "parentGroupId": d.idOrNull("groups"), "children": []any{member, d.member()}[:d.IntN(3)],
		}},
		"updateGroup":              {"id": group, "payload": pick(d, d.patch("parentGroupId", "groups"), object{"children": []any{member}})},
		"removeGroup":              {"id": group},
		"addToGroup":               {"groupId": group, "child": member},
		"removeFromGroup":          {"groupId": pick(d, holder, holder, group), "childId": held.(object)["id"]},
		"moveToGroup":              {"childId": member["id"], "childType": member["type"], "targetGroupId": pick[any](d, group, group, nil)},
		"setSmallBodyFields":       {"fields": d.sceneryMap()},
		"updateSmallBodyField":     {"id": field, "patch": d.patch("hostStarId", "stars")},
		"removeSmallBodyField":     {"id": field},
		"setProtoplanetaryDisks":   {"disks": d.sceneryMap()},
		"addProtoplanetaryDisk":    {"disk": d.scenery(d.anyID())},
		"updateProtoplanetaryDisk": {"id": disk, "patch": d.patch("centralStarId", "stars")},
		"removeProtoplanetaryDisk": {"id": disk},
		"setNebulae":               {"nebulae": d.sceneryMap()},
		"updateNebula":             {"id": nebula, "patch": d.patch()},
		"removeNebula":             {"id": nebula},
		"updateRing":               {"planetId": star, "patch": pick(d, object{}, object{"opacity": d.Float64()})},
		"removeRing":               {"planetId": pick(d, ringed, ringed, star)},
		"replaceSnapshot":          {"snapshot": d.snapshot()},
	}[commandType]
	command["type"] = commandType
	return command
}
