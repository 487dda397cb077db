package cosmos

import (
	"context"
	"fmt"
	"math"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// SetOrbit puts a body on the orbit that elements describe, by one updateStar. Without a period, the body keeps its own.
func (s *Service) SetOrbit(ctx context.Context, id, bodyID string, elements geometry.Elements, expectedVersion *int64) (Outcome, error) {
	return write(ctx, s, request{id: id}, func(v *View) (Outcome, error) {
		body := graph.Bodies.Get(v.Draft, bodyID)
		if body == nil {
			return Outcome{}, runtime.CodeNotFound.Errorf("/id: %s", v.Draft.Missing(graph.Body, bodyID))
		}
		orbit := elements.Orbit()
		if elements.Period == 0 && body.OrbitalSpeed != 0 {
			orbit.Speed = -math.Abs(body.OrbitalSpeed)
		}
		periapsis, apoapsis := elements.Periapsis(), elements.Apoapsis()
		if math.IsInf(orbit.Speed, 0) || math.IsInf(apoapsis, 0) {
			return Outcome{}, runtime.CodeInvalidArguments.Errorf("/elements: the speed or the apoapsis overflows; send a longer period, or a smaller a")
		}
		orbit.Assign(body)
		patch := shared.BodyPatch{
			OrbitalDistance: &body.OrbitalDistance, OrbitalSpeed: &body.OrbitalSpeed, OrbitalPhase: &body.OrbitalPhase,
			SemiMajorAxis: body.SemiMajorAxis, Eccentricity: body.Eccentricity, Comet: body.Comet,
			OrbitOffsetX: body.OrbitOffsetX, OrbitOffsetY: body.OrbitOffsetY, OrbitOffsetZ: body.OrbitOffsetZ,
			OrbitRotX: body.OrbitRotX, OrbitRotY: body.OrbitRotY, OrbitRotZ: body.OrbitRotZ,
		}
		if patch.Comet != nil {
			patch.Comet.PerihelionDistance, patch.Comet.AphelionDistance = periapsis, apoapsis
		}
		outcome, err := v.send([]shared.Command{&shared.UpdateStar{ID: bodyID, Payload: patch}}, SendOptions{ExpectedVersion: expectedVersion, Brief: true})
		if orbit.Speed == 0 {
			outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("%s will not move, as it has no period yet; give one in elements", words.Quote(bodyID)))
		}
		if body.ParentID != nil {
			if parent := graph.Bodies.Get(v.Draft, *body.ParentID); parent != nil && periapsis < parent.Radius && apoapsis > parent.Radius {
				outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("%s will pass through %s: its periapsis of %.4g is within that radius of %g",
					words.Quote(bodyID), words.Quote(parent.ID), periapsis, parent.Radius))
			}
		}
		return outcome, err
	})
}
