package cosmos

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// survey finds the systems that a draft's changes have made overlap.
//
// It is the one check that reads every system, so it runs only when one is placed, or grows past the
// bound on its reach that universe_reaches holds. A system without a bound is measured when one is needed.
type survey struct {
	*View
	// suspects are the systems that have moved or grown.
	suspects map[string]bool
	// bounds are the rows to write, and dropped those to delete.
	bounds  map[string]float64
	dropped []string
	// measured are the systems whose bounds are exact.
	measured map[string]bool
}

func (v *View) newSurvey() *survey {
	return &survey{View: v, suspects: map[string]bool{}, bounds: map[string]float64{}, measured: map[string]bool{}}
}

// overlaps returns enough of the overlaps for a warning.
func (s *survey) overlaps() ([]geometry.Overlap, error) {
	grown := s.growth(s.sortChanges())
	if len(s.suspects)+len(grown) == 0 {
		return nil, nil
	}
	if len(s.Draft.First(graph.Body, "", 2)) < 2 {
		s.dropped = slices.AppendSeq(s.dropped, maps.Keys(grown))
		return nil, nil
	}
	if err := s.raiseBounds(grown); err != nil || len(s.suspects) == 0 {
		return nil, err
	}
	if overlap, ok := s.atOrigin(); ok {
		return []geometry.Overlap{overlap}, nil
	}
	systems, err := s.systems()
	if err != nil {
		return nil, err
	}
	isSuspect := func(system *geometry.System) bool { return s.suspects[system.ID] }
	return geometry.Overlaps(systems, geometry.NamedOverlaps+1, isSuspect, func(o geometry.Overlap) { s.measure(o[:]) }), nil
}

// sortChanges notes the systems that have moved, and returns the bodies, fields, disks and belts that may reach further.
func (s *survey) sortChanges() (resized []*graph.Node) {
	var groups []*graph.Node
	for _, change := range s.Draft.Pending() {
		before, after := change.Before, change.After
		moved := before == nil || after == nil || before.Parent != after.Parent
		if change.Kind == graph.Body && before != nil && before.Parent == "" && moved {
			s.dropped = append(s.dropped, change.ID)
		}
		switch {
		case change.Kind == graph.Membership:
			if body := s.Draft.Node(graph.Body, change.ID); body != nil && body.IsSystem() && (moved || before.Rank != after.Rank) {
				s.suspects[change.ID] = true
			}
		case after == nil || change.Kind == graph.Nebula:
		case change.Kind == graph.Group:
			if moved || s.groupPosition(before) != s.groupPosition(after) {
				groups = append(groups, after)
			}
		case change.Kind != graph.Body:
			if moved || geometry.OuterRadius(s.Draft, after) > geometry.OuterRadius(s.Draft, before) {
				resized = append(resized, after)
			}
		case moved && after.Parent != "":
			resized = append(resized, after)
		case moved:
			s.suspects[change.ID] = true
		default:
			was, is := graph.Bodies.Of(s.Draft, before), graph.Bodies.Of(s.Draft, after)
			if after.Parent == "" && (geometry.Offset(was, s.Draft.Time) != geometry.Offset(is, s.Draft.Time) || geometry.IsRogue(was) != geometry.IsRogue(is)) {
				s.suspects[change.ID] = true
			}
			if geometry.Girth(is) > geometry.Girth(was) || geometry.Range(is) > geometry.Range(was) {
				resized = append(resized, after)
			}
		}
	}
	s.suspectMembers(groups)
	return resized
}

func (s *survey) groupPosition(node *graph.Node) geometry.Point {
	if position := graph.Groups.Of(s.Draft, node).Position; position != nil {
		return geometry.PointOf(*position)
	}
	return geometry.Point{}
}

// suspectMembers suspects the systems in groups, at any depth.
func (s *survey) suspectMembers(groups []*graph.Node) {
	seen := map[string]bool{}
	for len(groups) > 0 {
		ids := slices.DeleteFunc(graph.IDs(groups), func(id string) bool { return seen[id] })
		for _, id := range ids {
			seen[id] = true
		}
		for _, membership := range s.Draft.Under(graph.Membership, ids...) {
			s.suspects[membership.ID] = true
		}
		groups = s.Draft.Under(graph.Group, ids...)
	}
}

// growth returns, by system, how far from its centre the resized nodes reach.
func (s *survey) growth(resized []*graph.Node) map[string]float64 {
	isResized := map[graph.Key]bool{}
	for _, node := range resized {
		isResized[node.Key] = node.Parent != ""
	}
	// place is how far a body can be from the centre of its system, and whether it or an ancestor was resized.
	type place struct {
		system   string
		distance float64
		resized  bool
	}
	places := map[string]place{}
	var placeOf func(id string) place
	placeOf = func(id string) place {
		p, known := places[id]
		if node := s.Draft.Node(graph.Body, id); !known && node != nil {
			if p = (place{system: id}); node.Parent != "" {
				p = placeOf(node.Parent)
				p.distance += geometry.Range(graph.Bodies.Of(s.Draft, node))
			}
			p.resized = p.resized || isResized[node.Key]
			places[id] = p
		}
		return p
	}

	grown := map[string]float64{}
	grow := func(p place, reach float64) { grown[p.system] = max(grown[p.system], p.distance+reach) }
	var topmost []*graph.Node
	for _, node := range resized {
		switch {
		case node.Kind != graph.Body:
			grow(placeOf(node.Parent), geometry.OuterRadius(s.Draft, node))
		case node.Parent == "":
			// The satellites of a system's centre are where they were.
			grow(place{system: node.ID}, geometry.Girth(graph.Bodies.Of(s.Draft, node)))
		case !placeOf(node.Parent).resized:
			topmost = append(topmost, node)
		}
	}
	reaches := geometry.Reaches(s.Draft, topmost...)
	for _, node := range topmost {
		grow(placeOf(node.ID), reaches[node.ID])
	}
	return grown
}

// raiseBounds suspects the systems that have grown past their bounds.
func (s *survey) raiseBounds(grown map[string]float64) error {
	stored := newView(s.rows.tx, s.Info).Draft
	var unbounded []*graph.Node
	for id := range grown {
		var bound float64
		if s.suspects[id] {
			s.dropped = append(s.dropped, id)
		} else if err := s.rows.tx.QueryRow("SELECT reach FROM universe_reaches WHERE universe = ? AND id = ?", s.Info.ID, id).Scan(&bound); err == nil {
			if grown[id] > bound {
				s.bounds[id] = bound
			}
		} else if !errors.Is(err, store.ErrNoRows) {
			return err
		} else if node := stored.Node(graph.Body, id); node != nil {
			unbounded = append(unbounded, node)
		}
	}
	reaches := geometry.Reaches(stored, unbounded...)
	for _, node := range unbounded {
		s.bounds[node.ID] = reaches[node.ID]
	}
	for id, bound := range s.bounds {
		if grown[id] > bound {
			s.bounds[id], s.suspects[id] = min(grown[id], math.MaxFloat64), true
		}
	}
	return stored.Err()
}

// atOrigin spares a survey where a lone suspect lies on one of the first systems, as each does that is added with no group.
func (s *survey) atOrigin() (geometry.Overlap, bool) {
	if len(s.suspects) > 1 {
		return geometry.Overlap{}, false
	}
	space := geometry.NewSpace(s.Draft, s.Draft.Time)
	centred := func(node *graph.Node) *geometry.System {
		if node == nil || s.Draft.Node(graph.Membership, node.ID) != nil {
			return nil
		}
		if system := space.System(node); system != nil && system.At == (geometry.Point{}) {
			return system
		}
		return nil
	}
	for id := range s.suspects {
		suspect := centred(s.Draft.Node(graph.Body, id))
		for _, node := range s.Draft.First(graph.Body, "", 4) {
			if other := centred(node); suspect != nil && other != nil && node.ID != id && suspect.Overlaps(other) {
				return geometry.Overlap{suspect, other}, true
			}
		}
	}
	return geometry.Overlap{}, false
}

// systems returns every system, each with a bound on its reach.
func (s *survey) systems() ([]*geometry.System, error) {
	known := map[string]float64{}
	err := s.rows.tx.Each("SELECT id, reach FROM universe_reaches WHERE universe = ?", []any{s.Info.ID}, func(row store.Row) error {
		var id string
		var reach float64
		err := row.Scan(&id, &reach)
		known[id] = reach
		return err
	})
	for _, id := range s.dropped {
		delete(known, id)
	}
	maps.Copy(known, s.bounds)
	systems := geometry.NewSpace(s.Draft, s.Draft.Time).Systems()
	var unbounded []*geometry.System
	for _, system := range systems {
		var ok bool
		if system.Reach, ok = known[system.ID]; !ok {
			unbounded = append(unbounded, system)
		}
	}
	s.measure(unbounded)
	return systems, err
}

// measure gives systems their exact reach.
func (s *survey) measure(systems []*geometry.System) {
	systems = slices.DeleteFunc(slices.Clone(systems), func(system *geometry.System) bool { return s.measured[system.ID] })
	reaches := geometry.Reaches(s.Draft, geometry.Centres(systems)...)
	for _, system := range systems {
		system.Reach, s.bounds[system.ID], s.measured[system.ID] = reaches[system.ID], reaches[system.ID], true
	}
}

// store writes the bounds, along with the changes that they allow for.
func (s *survey) store() error {
	var dropped, bounds [][]any
	for _, id := range s.dropped {
		dropped = append(dropped, []any{s.Info.ID, id})
	}
	for id, reach := range s.bounds {
		bounds = append(bounds, []any{s.Info.ID, id, reach})
	}
	if err := s.rows.tx.ExecMany("DELETE FROM universe_reaches WHERE universe = ? AND id = ?", dropped); err != nil {
		return err
	}
	return s.rows.tx.ExecMany(`INSERT INTO universe_reaches (universe, id, reach) VALUES (?, ?, ?)
		ON CONFLICT (universe, id) DO UPDATE SET reach = excluded.reach`, bounds)
}
