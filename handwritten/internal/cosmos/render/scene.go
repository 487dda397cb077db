// Package render draws a universe from above. [Gather] reads what is to be
// drawn, and [Scene.Draw] draws it once the store has been let go.
package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// mostPanels is how many systems get a panel beside the map.
const mostPanels = 8

// Scene is what one picture shows.
type Scene struct {
	title   string
	version int64
	time    float64
	bodies  int
	// panels are the largest of the sites.
	panels []*site
	// atlas is nil if the panel shows all that there is.
	atlas *atlas
	// overlaps are the first few.
	overlaps []geometry.Overlap
}

// site is the systems that share an origin: one in a group, or all the ungrouped ones.
type site struct {
	name   string
	roots  []*body
	bodies int
	// focused puts the one root at the centre, wherever its own orbit takes it.
	focused bool
}

// body is a body with what goes round it.
type body struct {
	*shared.Body
	satellites []*body
	bands      []band

	// The rest is measured when the body is drawn.
	extent *extent
	// encircles is set if its satellites go round its parent too, as those of one star of a close pair do.
	encircles bool
}

// band is a field, a belt or a disk.
type band struct {
	id, name       string
	inner, outer   float64
	base, accent   string
	particles      float64
	opacity        float64
	smooth, hidden bool
}

// atlas is where things lie in the universe.
type atlas struct {
	systems, rogues []marker
	groups          []cluster
	nebulae         []*shared.Nebula
}

type marker struct {
	name, color string
	at          geometry.Point
	bodies      int
}

// cluster is a group, with the positions of its members.
type cluster struct {
	marker
	members []geometry.Point
	// lone is set for a group of one system, which is there only to place it.
	lone bool
}

// Gather reads a universe at a time, or only one body and its descendants if bodyID is set.
func Gather(view *cosmos.View, bodyID string, time float64) (*Scene, error) {
	scene := &Scene{title: view.Info.Name, version: view.Info.Version, time: time}
	g := gatherer{Draft: view.Draft, space: geometry.NewSpace(view.Draft, time)}
	if bodyID == "" {
		g.index(g.All(graph.Body))
		g.universe(scene)
		return scene, nil
	}
	root := g.Node(graph.Body, bodyID)
	if root == nil {
		return nil, runtime.CodeNotFound.Errorf("/systemId: %s", g.Missing(graph.Body, bodyID))
	}
	g.index(g.Subtree(root))
	only := g.site([]*graph.Node{root})
	only.focused = true
	scene.title, scene.bodies, scene.panels = only.name+" · "+scene.title, only.bodies, []*site{only}
	return scene, nil
}

type gatherer struct {
	*graph.Draft
	space    *geometry.Space
	children map[string][]*graph.Node
	bands    map[string][]band
}

func (g *gatherer) index(bodies []*graph.Node) {
	g.children, g.bands = map[string][]*graph.Node{}, map[string][]band{}
	slices.SortStableFunc(bodies, func(a, b *graph.Node) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, node := range bodies {
		g.children[node.Parent] = append(g.children[node.Parent], node)
	}
	for _, kind := range []graph.Kind{graph.Disk, graph.Field, graph.Belt} {
		for _, node := range g.All(kind) {
			if b := g.band(node); !b.hidden {
				g.bands[node.Parent] = append(g.bands[node.Parent], b)
			}
		}
	}
}

func (g *gatherer) band(node *graph.Node) band {
	switch node.Kind {
	case graph.Field:
		f := graph.Fields.Of(g.Draft, node)
		return band{
			id: f.ID, name: codec.Or(f.Name, f.RegionLabel), inner: f.InnerRadius, outer: f.OuterRadius, base: f.BaseColor,
			accent: f.HighlightColor, particles: f.ParticleCount, opacity: f.Opacity, hidden: !codec.Or(f.Visible, true),
		}
	case graph.Disk:
		d := graph.Disks.Of(g.Draft, node)
		return band{
			id: d.ID, name: codec.Or(d.Name, ""), inner: d.InnerRadius, outer: d.OuterRadius, base: d.BaseColor,
			accent: d.HighlightColor, opacity: d.Opacity, smooth: true,
		}
	}
	b := graph.Belts.Of(g.Draft, node)
	color := codec.Or(b.Color, "#8B7355")
	return band{
		id: b.ID, name: b.Name, inner: b.InnerRadius, outer: b.OuterRadius, base: color, accent: color,
		particles: b.AsteroidCount, opacity: 0.8, hidden: !codec.Or(b.Visible, true),
	}
}

func (g *gatherer) count(nodes []*graph.Node) int {
	n := len(nodes)
	for _, node := range nodes {
		n += g.count(g.children[node.ID])
	}
	return n
}

func (g *gatherer) trees(nodes []*graph.Node) []*body {
	bodies := make([]*body, len(nodes))
	for i, node := range nodes {
		bodies[i] = &body{Body: graph.Bodies.Of(g.Draft, node), satellites: g.trees(g.children[node.ID]), bands: g.bands[node.ID]}
	}
	return bodies
}

func (g *gatherer) site(roots []*graph.Node) *site {
	s := &site{roots: g.trees(roots), bodies: g.count(roots)}
	s.name = nameOf(s.roots[0].Name, s.roots[0].ID)
	if len(roots) > 1 {
		s.name = fmt.Sprintf("%d ungrouped systems", len(roots))
	}
	return s
}

func (g *gatherer) universe(scene *Scene) {
	systems := g.space.Systems()
	if len(systems) > 1 {
		geometry.Measure(g.Draft, systems)
		scene.overlaps = geometry.Overlaps(systems, func(*geometry.System) bool { return true })
	}
	grouped := map[string]bool{}
	for _, node := range g.All(graph.Membership) {
		grouped[node.ID] = true
	}
	a := &atlas{}
	var sites [][]*graph.Node
	var ungrouped []*graph.Node
	for _, node := range g.children[""] {
		root, alone := graph.Bodies.Of(g.Draft, node), []*graph.Node{node}
		m := marker{nameOf(root.Name, root.ID), root.Color, g.space.Position(node), g.count(alone)}
		scene.bodies += m.bodies
		switch {
		case geometry.IsRogue(root):
			a.rogues = append(a.rogues, m)
		case grouped[node.ID]:
			a.systems, sites = append(a.systems, m), append(sites, alone)
		default:
			a.systems, ungrouped = append(a.systems, m), append(ungrouped, node)
		}
	}
	if len(ungrouped) > 0 {
		sites = append(sites, ungrouped)
	}
	scene.panels = g.largest(sites)

	a.groups = g.clusters()
	for _, node := range g.All(graph.Nebula) {
		if nebula := graph.Nebulae.Of(g.Draft, node); codec.Or(nebula.Visible, true) {
			a.nebulae = append(a.nebulae, nebula)
		}
	}
	if len(a.groups)+len(a.rogues)+len(a.nebulae) > 0 {
		scene.atlas = a
	}
}

func (g *gatherer) largest(sites [][]*graph.Node) []*site {
	sizes := map[*graph.Node]int{}
	for _, roots := range sites {
		sizes[roots[0]] = g.count(roots)
	}
	slices.SortStableFunc(sites, func(a, b []*graph.Node) int { return cmp.Compare(sizes[b[0]], sizes[a[0]]) })
	var panels []*site
	for _, roots := range sites[:min(len(sites), mostPanels)] {
		panels = append(panels, g.site(roots))
	}
	return panels
}

func (g *gatherer) clusters() []cluster {
	var clusters []cluster
	for _, node := range g.All(graph.Group) {
		group := graph.Groups.Of(g.Draft, node)
		c := cluster{marker: marker{name: nameOf(group.Name, group.ID), color: codec.Or(group.Color, "#7FA6D9"), at: g.space.Position(node)}}
		members := g.space.Members(node.ID)
		for _, member := range members {
			c.members = append(c.members, g.space.Position(member))
		}
		c.lone = len(members) == 1 && members[0].Kind == graph.Membership
		clusters = append(clusters, c)
	}
	return clusters
}
