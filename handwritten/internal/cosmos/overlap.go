package cosmos

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// survey finds the systems that a draft's changes have made overlap.
//
// It is the one check that reads every system, so it runs only when one is placed, or reaches further than it
// did. To know that without reading the whole system, universe_reaches keeps each reach once it has been measured.
type survey struct {
	*View
	// suspects are the systems that have moved or grown.
	suspects map[string]bool
	// reaches are the rows to write. The rows in outdated are deleted first.
	reaches  map[string]float64
	outdated []string
}

func (v *View) newSurvey() *survey {
	return &survey{View: v, suspects: map[string]bool{}, reaches: map[string]float64{}}
}

// overlaps returns enough of the overlaps for a warning.
func (s *survey) overlaps() ([]geometry.Overlap, error) {
	before, after := s.sortChanges()
	several := len(s.suspects)+len(after) > 0 && len(s.Draft.First(graph.Body, "", 2)) > 1
	if err := s.follow(before, after, several); err != nil || !several || len(s.suspects) == 0 {
		return nil, err
	}
	if overlap, ok := s.atOrigin(); ok {
		return []geometry.Overlap{overlap}, nil
	}
	systems, err := s.systems()
	return geometry.Overlaps(systems, func(system *geometry.System) bool { return s.suspects[system.ID] }), err
}

// keepUp makes the stored reaches hold of the draft, and looks for no overlap.
func (s *survey) keepUp() error {
	before, after := s.sortChanges()
	if err := s.follow(before, after, false); err != nil {
		return err
	}
	return s.store()
}

// sortChanges notes the systems that have moved. It returns the bodies, fields,
// disks and belts whose extent has changed, as they were and as they are.
func (s *survey) sortChanges() (before, after []*graph.Node) {
	var groups []*graph.Node
	for _, change := range s.Draft.Pending() {
		was, is := change.Before, change.After
		moved := was == nil || is == nil || was.Parent != is.Parent
		var resized bool
		switch change.Kind {
		case graph.Nebula:
			continue
		case graph.Membership:
			if moved || was.Rank != is.Rank {
				s.suspects[change.ID] = true
			}
			continue
		case graph.Group:
			if is != nil && (moved || !reflect.DeepEqual(graph.Groups.Of(s.Draft, was).Position, graph.Groups.Of(s.Draft, is).Position)) {
				groups = append(groups, is)
			}
			continue
		case graph.Body:
			resized = s.sortBody(change, moved)
		default:
			resized = moved || geometry.OuterRadius(s.Draft, was) != geometry.OuterRadius(s.Draft, is)
		}
		if resized && was != nil {
			before = append(before, was)
		}
		if resized && is != nil {
			after = append(after, is)
		}
	}
	s.suspectMembers(groups)
	return before, after
}

// sortBody reports whether a body's extent has changed.
func (s *survey) sortBody(change graph.Change, moved bool) bool {
	isCentre := change.After != nil && change.After.Parent == ""
	if moved {
		if change.Before != nil && change.Before.Parent == "" {
			s.outdated = append(s.outdated, change.ID)
		}
		if isCentre {
			s.suspects[change.ID] = true
		}
		// A new system is measured whole.
		return !isCentre || change.Before != nil
	}
	was, is := graph.Bodies.Of(s.Draft, change.Before), graph.Bodies.Of(s.Draft, change.After)
	if isCentre && (geometry.Offset(was, s.Draft.Time) != geometry.Offset(is, s.Draft.Time) || geometry.IsRogue(was) != geometry.IsRogue(is)) {
		s.suspects[change.ID] = true
	}
	return geometry.Girth(was) != geometry.Girth(is) || geometry.Range(was) != geometry.Range(is)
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

// follow brings the known reaches up to date, and suspects the systems that have grown.
// If measure is set, it first measures those of unknown reach that may have.
func (s *survey) follow(before, after []*graph.Node, measure bool) error {
	if len(before)+len(after) == 0 {
		return nil
	}
	if !measure {
		var id string
		if err := s.rows.tx.QueryRow("SELECT id FROM universe_reaches WHERE universe = ? LIMIT 1", s.Info.ID).Scan(&id); errors.Is(err, store.ErrNoRows) {
			return nil
		}
	}
	stored := newView(s.rows.tx, s.Info).Draft
	was, is := geometry.Extents(stored, before), geometry.Extents(s.Draft, after)
	touched := maps.Clone(was)
	maps.Copy(touched, is)
	stored.Prefetch(graph.Body, slices.Collect(maps.Keys(touched)))
	var unknown []*graph.Node
	for id := range touched {
		centre, now := stored.Node(graph.Body, id), s.Draft.Node(graph.Body, id)
		if centre == nil || centre.Parent != "" || now == nil || now.Parent != "" {
			continue
		}
		var reach float64
		switch err := s.rows.tx.QueryRow("SELECT reach FROM universe_reaches WHERE universe = ? AND id = ?", s.Info.ID, id).Scan(&reach); {
		case err == nil:
			s.resize(id, reach, was[id], is[id])
		case !errors.Is(err, store.ErrNoRows):
			return err
		case measure && is[id] > 0:
			unknown = append(unknown, centre)
		}
	}
	reaches := geometry.Reaches(stored, unknown...)
	for _, centre := range unknown {
		s.reaches[centre.ID] = reaches[centre.ID]
		s.resize(centre.ID, reaches[centre.ID], was[centre.ID], is[centre.ID])
	}
	return stored.Err()
}

// resize notes the new reach of a system, given its old one, and how far the parts that changed went and go.
func (s *survey) resize(id string, reach, was, is float64) {
	// The same distances, added in another order, differ in their last bits.
	const slack = 1e-12
	switch {
	case is > reach*(1+slack):
		s.reaches[id], s.suspects[id] = is, true
	case was >= reach*(1-slack) && is < reach*(1-slack):
		// What went furthest has come in, and what goes furthest now is not known.
		delete(s.reaches, id)
		s.outdated = append(s.outdated, id)
	}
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

// systems returns every system, with its reach.
func (s *survey) systems() ([]*geometry.System, error) {
	known := map[string]float64{}
	err := s.rows.tx.Each("SELECT id, reach FROM universe_reaches WHERE universe = ?", []any{s.Info.ID}, func(row store.Row) error {
		var id string
		var reach float64
		err := row.Scan(&id, &reach)
		known[id] = reach
		return err
	})
	for _, id := range s.outdated {
		delete(known, id)
	}
	maps.Copy(known, s.reaches)
	systems := geometry.NewSpace(s.Draft, s.Draft.Time).Systems()
	var unknown []*geometry.System
	for _, system := range systems {
		var ok bool
		if system.Reach, ok = known[system.ID]; !ok {
			unknown = append(unknown, system)
		}
	}
	geometry.Measure(s.Draft, unknown)
	for _, system := range unknown {
		s.reaches[system.ID] = system.Reach
	}
	return systems, err
}

// store writes the reaches, along with the changes that they allow for.
func (s *survey) store() error {
	drop := s.rows.tx.Batch("DELETE FROM universe_reaches WHERE universe = ? AND id = ?")
	for _, id := range s.outdated {
		drop.Add(s.Info.ID, id)
	}
	if err := drop.Flush(); err != nil {
		return err
	}
	put := s.rows.tx.Batch(`INSERT INTO universe_reaches (universe, id, reach) VALUES (?, ?, ?)
		ON CONFLICT (universe, id) DO UPDATE SET reach = excluded.reach`)
	for id, reach := range s.reaches {
		put.Add(s.Info.ID, id, reach)
	}
	return put.Flush()
}
