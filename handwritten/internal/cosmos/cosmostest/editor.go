package cosmostest

import (
	"maps"
	"slices"
	"strings"
)

// mapFields are the state's six maps.
var mapFields = []string{"stars", "groups", "belts", "smallBodyFields", "protoplanetaryDisks", "nebulae"}

// Editor is a state under the web editor's rules, which leave some links unrepaired.
// It models only the commands that the editor accepts.
type Editor Object

// Apply changes the state in place, and takes over parts of the command.
func (e Editor) Apply(c Object) {
	id, payload := text(c["id"]), object(c["payload"])
	switch commandType := text(c["type"]); commandType {
	case "tick":
		e["time"] = e["time"].(float64) + c["dt"].(float64)
	case "addStar":
		body := Object{"orbitalPhase": 0.0}
		maps.Copy(body, payload)
		body["id"], body["children"] = id, []any{}
		object(e["stars"])[id] = body
		e.linkBody(id, body["parentId"])
	case "updateStar":
		maps.Copy(e.body(id), payload)
	case "removeStar":
		e.unlinkBody(id)
		e.deleteBody(id)
	case "attachStar", "detachStar":
		e.unlinkBody(text(c["childId"]))
		e.linkBody(text(c["childId"]), c["parentId"])
		if commandType == "detachStar" {
			e.body(c["childId"])["orbitalDistance"] = 0.0
		}
	case "updateRing":
		e.updateRing(e.body(c["planetId"]), object(c["patch"]))
	case "removeRing":
		delete(e.body(c["planetId"]), "ring")
	case "replaceSnapshot":
		snapshot := object(c["snapshot"])
		for _, field := range mapFields {
			e[field] = Object{}
			maps.Copy(object(e[field]), object(snapshot[field]))
		}
		e["rootIds"], e["rootGroupIds"] = append([]any{}, list(snapshot["rootIds"])...), append([]any{}, list(snapshot["rootGroupIds"])...)
	default:
		if strings.Contains(commandType, "Group") {
			e.applyToGroups(c)
		} else {
			e.applyToScenery(c)
		}
	}
}

func (e Editor) body(id any) Object  { return object(object(e["stars"])[text(id)]) }
func (e Editor) group(id any) Object { return object(object(e["groups"])[text(id)]) }

func push(owner Object, field string, item any) { owner[field] = append(list(owner[field]), item) }

// drop removes an id from a list of ids or members; from the latter only if of the type, unless that is nil.
func drop(owner Object, field string, id, memberType any) {
	if owner != nil {
		owner[field] = slices.DeleteFunc(list(owner[field]), func(item any) bool {
			if member := object(item); member != nil {
				return member["id"] == id && (memberType == nil || member["type"] == memberType)
			}
			return item == id
		})
	}
}

func (e Editor) linkBody(id string, parent any) {
	if e.body(id)["parentId"] = parent; parent == nil {
		push(e, "rootIds", id)
	} else {
		push(e.body(parent), "children", id)
	}
}

func (e Editor) unlinkBody(id string) {
	drop(e, "rootIds", id, nil)
	drop(e.body(e.body(id)["parentId"]), "children", id, nil)
}

func (e Editor) deleteBody(id string) {
	for _, child := range list(e.body(id)["children"]) {
		e.deleteBody(text(child))
	}
	delete(object(e["stars"]), id)
}

func (e Editor) updateRing(body, patch Object) {
	if body["ring"] == nil {
		body["ring"] = Object{
			"innerRadiusMultiplier": 1.5, "outerRadiusMultiplier": 3.0, "thickness": body["radius"].(float64) * 0.1,
			"opacity": 0.6, "albedo": 0.8, "density": 0.6, "color": body["color"],
		}
	}
	maps.Copy(object(body["ring"]), patch)
}

func (e Editor) applyToGroups(c Object) {
	switch id := c["id"]; c["type"] {
	case "addGroup":
		group := object(c["payload"])
		group["id"] = id
		object(e["groups"])[text(id)] = group
		e.linkMember(Object{"id": id, "type": "group"}, group["parentGroupId"])
	case "updateGroup":
		maps.Copy(e.group(id), object(c["payload"]))
	case "removeGroup":
		e.removeGroup(id)
	case "addToGroup":
		child := object(c["child"])
		if child["type"] == "group" {
			drop(e, "rootGroupIds", child["id"], nil)
		}
		e.linkMember(child, c["groupId"])
	case "removeFromGroup":
		group := e.group(c["groupId"])
		members := list(group["children"])
		first := object(members[slices.IndexFunc(members, func(m any) bool { return object(m)["id"] == c["childId"] })])
		drop(group, "children", c["childId"], nil)
		e.linkMember(first, nil)
	case "moveToGroup":
		for _, group := range object(e["groups"]) {
			drop(object(group), "children", c["childId"], c["childType"])
		}
		if c["childType"] == "group" {
			drop(e, "rootGroupIds", c["childId"], nil)
		}
		e.linkMember(Object{"id": c["childId"], "type": c["childType"]}, c["targetGroupId"])
	}
}

func (e Editor) linkMember(member Object, parent any) {
	if member["type"] == "group" {
		e.group(member["id"])["parentGroupId"] = parent
	}
	if parent != nil {
		push(e.group(parent), "children", member)
	} else if member["type"] == "group" {
		push(e, "rootGroupIds", member["id"])
	}
}

func (e Editor) removeGroup(id any) {
	group := e.group(id)
	parent := group["parentGroupId"]
	delete(object(e["groups"]), text(id))
	drop(e, "rootGroupIds", id, nil)
	drop(e.group(parent), "children", id, nil)
	for _, child := range list(group["children"]) {
		if member := object(child); member["type"] == "group" && parent == nil {
			e.linkMember(member, nil)
		} else if member["type"] == "group" {
			e.group(member["id"])["parentGroupId"] = parent
		}
	}
}

func (e Editor) applyToScenery(c Object) {
	commandType, field, parameter := text(c["type"]), "nebulae", "nebulae"
	if strings.Contains(commandType, "Field") {
		field, parameter = "smallBodyFields", "fields"
	} else if strings.Contains(commandType, "Disk") {
		field, parameter = "protoplanetaryDisks", "disks"
	}
	switch entities := object(e[field]); {
	case strings.HasPrefix(commandType, "set"):
		e[field] = c[parameter]
	case strings.HasPrefix(commandType, "add"):
		entities[text(object(c["disk"])["id"])] = c["disk"]
	case strings.HasPrefix(commandType, "update"):
		maps.Copy(object(entities[text(c["id"])]), object(c["patch"]))
	default:
		delete(entities, text(c["id"]))
	}
}
