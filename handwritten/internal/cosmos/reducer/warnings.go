package reducer

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// namedAtMost is how many ids one warning spells out.
const namedAtMost = 50

// The bytes of ids that a warning of removals spells out. A snapshot may give six such warnings.
const (
	namedInSet      = 7_000
	namedInSnapshot = 1_100
)

// warnRemoved names, and returns, the stored entities that a whole new map leaves out.
func warnRemoved[T any](r *reducer, t graph.Type[T], kept map[string]T, room int) []string {
	var removed []string
	named := 0
	for _, node := range r.All(t.Kind) {
		if _, ok := kept[node.ID]; !ok {
			removed = append(removed, node.ID)
			if room -= len(node.ID) + len(`\"\", `); room >= 0 {
				named++
			}
		}
	}
	if len(removed) > 0 {
		advice := "revert_universe undoes this"
		if named < len(removed) {
			advice = "get_universe_history lists them all, and " + advice
		}
		r.warn("removed %s that the command left out: %s (%s)", words.Count(len(removed), string(t.Kind)), graph.QuoteAll(removed, max(named, 1)), advice)
	}
	return removed
}

// unborn is a body before it was added. It is never written to.
var unborn = &shared.Body{ParentID: new("")}

// reviewBody warns of what will not show in the editor about a body that was
// added (before is nil) or changed. It is silent on what the change left alone.
func (r *reducer) reviewBody(before, body *shared.Body) {
	if before == nil {
		before = unborn
	}
	review(r, graph.Bodies, body, func(r *reducer, body *shared.Body) {
		id := words.Quote(body.ID)
		r.checkOrbit(id, before, body)
		r.checkFocus(id, before, body)
		r.checkParts(id, before, body)
		r.checkLook(id, before, body)
	})
}

// checkParts warns of what a body's type keeps from showing.
func (r *reducer) checkParts(id string, before, body *shared.Body) {
	bodyType := codec.Or(body.BodyType, "")
	retyped := bodyType != codec.Or(before.BodyType, "")
	for _, part := range []struct {
		name        string
		drawnOn     shared.BodyType
		has         bool
		before, now any
	}{
		{"ring", shared.BodyTypePlanet, body.Ring != nil, before.Ring, body.Ring},
		{"comet", shared.BodyTypeComet, body.Comet != nil, before.Comet, body.Comet},
		{"blackHole", shared.BodyTypeBlackHole, body.BlackHole != nil, before.BlackHole, body.BlackHole},
		{"lagrangePoint", shared.BodyTypeLagrangePoint, body.LagrangePoint != nil, before.LagrangePoint, body.LagrangePoint},
	} {
		switch {
		case part.has && bodyType != part.drawnOn && (retyped || !reflect.DeepEqual(part.before, part.now)):
			r.warn("the %s of %s will not show: the editor draws it only when bodyType is %s", part.name, id, part.drawnOn)
		case !part.has && bodyType == part.drawnOn && retyped && bodyType != shared.BodyTypePlanet:
			r.warn("%s will not show: the editor draws a body of that bodyType only if it has a %s object", id, part.name)
		}
	}
	if retyped && before.ID != "" && hidesScenery(body) {
		for _, kind := range []graph.Kind{graph.Field, graph.Disk} {
			for _, node := range r.Under(kind, body.ID) {
				r.warnHidden(kind, node.ID, body)
			}
		}
	}
}

func (r *reducer) checkLook(id string, before, body *shared.Body) {
	if body.Radius <= 0 && (before.ID == "" || before.Radius != body.Radius) {
		r.warn("%s will not show: its radius is %g", id, body.Radius)
	}
	if before.ID == "" || before.Color != body.Color {
		r.checkColor("color", id, body.Color)
	}
	ring := body.Ring
	if ring == nil || reflect.DeepEqual(before.Ring, ring) {
		return
	}
	switch inner, outer := ring.InnerRadiusMultiplier, ring.OuterRadiusMultiplier; {
	case max(inner, outer) <= 1:
		r.warn("the ring of %s will not show: its multipliers are at most 1, which puts it inside the body", id)
	case inner >= outer:
		r.warn("the ring of %s may not show: its innerRadiusMultiplier of %g is not below its outerRadiusMultiplier of %g", id, inner, outer)
	case ring.Opacity <= 0:
		r.warn("the ring of %s will not show: its opacity is %g", id, ring.Opacity)
	}
	r.checkColor("color", "the ring of "+id, ring.Color)
}

func (r *reducer) checkColor(field, owner, color string) {
	if !isColor(strings.ToLower(color)) {
		r.warn("the %s of %s will not show: %s is not a colour; write it as #RRGGBB", field, owner, words.Quote(color))
	}
}

func isColor(text string) bool {
	if digits, ok := strings.CutPrefix(text, "#"); ok {
		return (len(digits) == 3 || len(digits) == 6) && strings.Trim(digits, "0123456789abcdef") == ""
	}
	_, named := colornames.Map[text]
	return named || strings.HasPrefix(text, "rgb") || strings.HasPrefix(text, "hsl")
}

// checkFocus warns where real orbital elements seem to have been put in the editor's fields, which mean something else.
func (r *reducer) checkFocus(id string, before, body *shared.Body) {
	const marked = 0.5
	orbit, ok := geometry.Path(body)
	if !ok || geometry.IsRogue(body) {
		return
	}
	const remedy = "set_orbit puts the parent at the focus"
	switch was := geometry.OwnOrbit(before); {
	case body.Comet != nil && (was != orbit || before.Comet == nil || before.Comet.PerihelionDistance != body.Comet.PerihelionDistance):
		if nearest := orbit.Nearest(); math.Abs(nearest-body.Comet.PerihelionDistance) > 0.05*nearest {
			r.warn("the comet.perihelionDistance of %s is %g, but moves nothing: its path comes in to %.4g; %s, and sets both", id, body.Comet.PerihelionDistance, nearest, remedy)
		}
	case orbit.Eccentricity >= marked && orbit.Eccentricity != was.Eccentricity && orbit.Centre == geometry.Point{}:
		r.warn("the parent of %s is at the centre of its ellipse, so it comes in to %.4g, not to %.4g; %s",
			id, orbit.Nearest(), math.Abs(orbit.A)*(1-orbit.Eccentricity), remedy)
	}
}

func (r *reducer) checkOrbit(id string, before, body *shared.Body) {
	was, orbit := geometry.OwnOrbit(before), geometry.OwnOrbit(body)
	redistanced := before.OrbitalDistance != body.OrbitalDistance
	reparented := !reflect.DeepEqual(before.ParentID, body.ParentID)
	if body.RoguePlanet != nil && !geometry.IsRogue(body) && !reflect.DeepEqual(before.RoguePlanet, body.RoguePlanet) {
		r.warn("the roguePlanet path of %s has no effect until isRoguePlanet is true", id)
	}
	switch {
	case geometry.IsRogue(body):
		if (before.ID != "" && (was != orbit || redistanced)) || (reparented && body.ParentID != nil) {
			r.warn("%s follows its roguePlanet path, so its orbit has no effect until isRoguePlanet is false", id)
		}
	case body.OrbitalDistance == 0 && body.ParentID != nil:
		if reparented || redistanced || was != orbit {
			r.warn("%s sits at its parent's centre, because its orbitalDistance is 0; set one with updateStar", id)
		}
	case body.OrbitalDistance == 0:
		if !redistanced && was != orbit && (before.ID != "" || orbit.A != 0) {
			r.warn("%s will not move, because its orbitalDistance is 0", id)
		}
	case redistanced && orbit.A != body.OrbitalDistance:
		r.warn("the orbitalDistance of %s will not show, because its semiMajorAxis of %g overrides it; set semiMajorAxis too", id, orbit.A)
	case body.ParentID != nil && (reparented || was.A != orbit.A):
		parent := graph.Bodies.Get(r.Draft, *body.ParentID)
		if parent != nil && orbit.Reach()+math.Abs(body.Radius) <= parent.Radius {
			r.warn("%s will not show: at a distance of %g it is inside %s, whose radius is %g", id, orbit.A, words.Quote(parent.ID), parent.Radius)
		}
	}
}

func hidesScenery(host *shared.Body) bool {
	bodyType := codec.Or(host.BodyType, "")
	return bodyType == shared.BodyTypeComet || bodyType == shared.BodyTypeBlackHole || bodyType == shared.BodyTypeLagrangePoint
}

func (r *reducer) warnHidden(kind graph.Kind, id string, host *shared.Body) {
	r.warn("the %s %s will not show: the editor draws none round %s, whose bodyType is %s", kind, words.Quote(id), words.Quote(host.ID), *host.BodyType)
}

func (r *reducer) checkHosted(kind graph.Kind, id, hostID string, inner, outer float64) {
	if host := graph.Bodies.Get(r.Draft, hostID); host != nil && hidesScenery(host) {
		r.warnHidden(kind, id, host)
	}
	if inner >= outer {
		r.warn("the %s %s may not show: its innerRadius of %g is not below its outerRadius of %g", kind, words.Quote(id), inner, outer)
	}
}

func (r *reducer) checkField(field *shared.Field) {
	r.checkHosted(graph.Field, field.ID, field.HostStarID, field.InnerRadius, field.OuterRadius)
	r.checkCloud(graph.Field, field.ID, field.BaseColor, amount{"opacity", field.Opacity}, amount{"particleCount", field.ParticleCount})
}

func (r *reducer) checkNebula(nebula *shared.Nebula) {
	r.checkCloud(graph.Nebula, nebula.ID, nebula.BaseColor, amount{"radius", nebula.Radius}, amount{"density", nebula.Density})
}

// amount is a field that must be above 0 for its entity to show.
type amount struct {
	field string
	value float64
}

func (r *reducer) checkCloud(kind graph.Kind, id, baseColor string, amounts ...amount) {
	owner := fmt.Sprintf("the %s %s", kind, words.Quote(id))
	for _, a := range amounts {
		if a.value <= 0 {
			r.warn("%s may not show: its %s is %g", owner, a.field, a.value)
		}
	}
	r.checkColor("baseColor", owner, baseColor)
}

func (r *reducer) checkDisk(disk *shared.Disk) {
	r.checkHosted(graph.Disk, disk.ID, disk.CentralStarID, disk.InnerRadius, disk.OuterRadius)
	r.checkCloud(graph.Disk, disk.ID, disk.BaseColor, amount{"opacity", disk.Opacity})
	if all := r.Under(graph.Disk, disk.CentralStarID); len(all) > 1 {
		r.warn("the disk %s may not show: the editor draws only the first disk of %s, which has %s",
			words.Quote(disk.ID), words.Quote(disk.CentralStarID), graph.QuoteAll(graph.IDs(all), 5))
	}
}

func (r *reducer) reviewMember(member shared.Member) {
	if member.Type == shared.MemberTypeGroup {
		r.reviewGroup(member.ID)
	}
}

func (r *reducer) reviewGroup(id string) {
	if group := graph.Groups.Get(r.Draft, id); group != nil {
		review(r, graph.Groups, group, (*reducer).checkGroup)
	}
}

func (r *reducer) checkGroup(group *shared.Group) {
	if group.ParentGroupID != nil && group.Position != nil {
		r.warn("the position of the group %s will not show: the editor lays out a group that is inside another", words.Quote(group.ID))
	}
}
