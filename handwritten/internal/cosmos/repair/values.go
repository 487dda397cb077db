package repair

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
)

// maxEccentricity is the most that the editor's own generator gives.
const maxEccentricity = 0.99

// object is JSON that its schema refused, so that no generated type can hold it.
type object = map[string]any

// repairValues returns the saved text with the faults repaired that can be. It reports false if that is not a JSON object.
func (r *repairer) repairValues() ([]byte, bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(r.saved, &fields) != nil {
		return nil, false
	}
	previous := r.previous()
	repairEntities(r, fields, "stars", shared.DecodeBody, previous.Stars)
	repairEntities(r, fields, "groups", shared.DecodeGroup, previous.Groups)
	repairEntities(r, fields, "belts", shared.DecodeBelt, previous.Belts)
	repairEntities(r, fields, "smallBodyFields", shared.DecodeField, previous.SmallBodyFields)
	repairEntities(r, fields, "protoplanetaryDisks", shared.DecodeDisk, previous.ProtoplanetaryDisks)
	repairEntities(r, fields, "nebulae", shared.DecodeNebula, previous.Nebulae)
	repaired, err := json.Marshal(fields)
	return repaired, err == nil
}

// repairEntities repairs one of the state's maps in place. It stops at the first entity that is beyond repair.
func repairEntities[T any](r *repairer, fields map[string]json.RawMessage, name string, decode func(*codec.Decoder, *T), previous map[string]T) {
	var entities map[string]json.RawMessage
	if r.irreparable != nil || json.Unmarshal(fields[name], &entities) != nil {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(entities)) {
		faults := faultsOf(entities[id], decode)
		if len(faults) == 0 {
			continue
		}
		e := entity{repairer: r, collection: name, id: id, value: parse(entities[id]), repaired: map[string]codec.Fault{}}
		if stored, ok := previous[id]; ok {
			e.stored = parse(encode(&stored))
		}
		// One repair can uncover another, and only so many faults are reported at once.
		for len(faults) > 0 && e.repair(faults) {
			faults = faultsOf(encode(e.value), decode)
		}
		if len(faults) > 0 {
			r.irreparable = &codec.Error{Faults: e.asSent(faults)}
			return
		}
		entities[id] = encode(e.value)
	}
	fields[name] = encode(entities)
}

func faultsOf[T any](data []byte, decode func(*codec.Decoder, *T)) []codec.Fault {
	var refusal *codec.Error
	if _, err := codec.Unmarshal(data, new(T), decode, codec.Options{Repair: true}); errors.As(err, &refusal) {
		return refusal.Faults
	}
	return nil
}

// parse returns nil for anything but an object. Numbers keep their digits.
func parse(data []byte) (value object) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // Whatever was decoded from JSON can be encoded.
	return data
}

// entity is a body, group or other entity under repair, beside its stored form if it has one.
type entity struct {
	*repairer
	collection, id string
	value, stored  object
	// repaired holds the faults already tried, by pointer.
	repaired map[string]codec.Fault
}

// repair reports whether it changed anything.
func (e entity) repair(faults []codec.Fault) (changed bool) {
	for _, fault := range faults {
		// Only declared properties have faults, and their names need no unescaping.
		path := strings.Split(fault.Pointer, "/")[1:]
		holder := holderOf(e.value, path)
		if holder == nil || has(e.repaired, fault.Pointer) {
			continue
		}
		if replacement, ok := e.replacement(holder, path); ok {
			holder[path[len(path)-1]] = replacement
			e.repaired[fault.Pointer], changed = fault, true
			e.warn("%s of %q in %s: %s; stored %s", fault.Pointer, e.id, e.collection, fault.Message, encode(replacement))
		}
	}
	return changed
}

// asSent words the faults that remain in terms of the save, not of a replacement that was refused too.
func (e entity) asSent(faults []codec.Fault) []codec.Fault {
	place := "/" + e.collection + "/" + codec.PointerToken(e.id)
	for i, fault := range faults {
		faults[i] = cmp.Or(e.repaired[fault.Pointer], fault)
		faults[i].Pointer = place + fault.Pointer
	}
	return faults
}

// replacement returns the sensible reading of a faulty or missing property, if it has one.
func (e entity) replacement(holder object, path []string) (any, bool) {
	name := path[len(path)-1]
	found, present := holder[name]
	if number, ok := found.(json.Number); ok && name == "eccentricity" {
		eccentricity, err := number.Float64()
		return min(max(eccentricity, 0), maxEccentricity), err == nil
	}
	if found != nil {
		return nil, false
	}
	if len(path) == 1 {
		// Links are worked out afterwards, from their other ends.
		switch name {
		case "id":
			return e.id, true
		case "children":
			return []any{}, true
		case "parentId", "parentGroupId":
			return nil, !present
		}
	}
	if stored := holderOf(e.stored, path)[name]; stored != nil {
		return stored, true
	}
	// A blanked number box is saved as null.
	return 0, present || name == "orbitalPhase"
}

// holderOf returns the object that has, or would have, the property at path, or nil.
func holderOf(root object, path []string) object {
	if len(path) == 0 {
		return nil
	}
	for _, name := range path[:len(path)-1] {
		root, _ = root[name].(object)
	}
	return root
}
