package graph

import (
	"cmp"
	"maps"
	"slices"
)

// Draft is a universe being read or edited: changes in memory, over a [Source]
// that is read only as far as it is needed.
//
// After a failure to read, a draft answers as if nothing were stored. So
// whatever was concluded from it stands only if [Draft.Err] is nil.
type Draft struct {
	// Time is the universe's simulated time.
	Time float64
	// LastRank is the highest rank ever given out in the universe.
	LastRank int64

	// Work is the bytes read, decoded and encoded so far. Each query and each node passed counts as the bytes that take as long.
	Work int64

	source Source
	err    error
	// known is every node read or written so far; nil if it does not exist.
	known map[Key]*Node
	// stored is what the source holds for each node that was written.
	stored map[Kind]map[string]*Node
	// placed is the written nodes that exist, by kind and parent.
	placed map[Key]map[string]*Node
	// step is what each node was at the last checkpoint, in the order written.
	step   []Change
	inStep map[Key]bool
}

// What things count as in [Draft.Work].
const (
	queryCost  = 1000
	rowCost    = 300
	visitCost  = 30
	memberCost = 30
)

func (d *Draft) spend(bytes int) { d.Work += int64(bytes) }

// NewDraft returns a draft with no changes.
func NewDraft(source Source, time float64, lastRank int64) *Draft {
	return &Draft{
		Time: time, LastRank: lastRank, source: source,
		known: map[Key]*Node{}, stored: map[Kind]map[string]*Node{}, placed: map[Key]map[string]*Node{}, inStep: map[Key]bool{},
	}
}

// Err returns the first failure to read, decode or encode a node.
func (d *Draft) Err() error { return d.err }

func (d *Draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// Node returns a node, or nil.
func (d *Draft) Node(kind Kind, id string) *Node {
	key := Key{kind, id}
	if _, ok := d.known[key]; !ok {
		d.Prefetch(kind, []string{id})
	}
	return d.known[key]
}

// Prefetch reads many nodes at once, ahead of [Draft.Node].
func (d *Draft) Prefetch(kind Kind, ids []string) {
	var missing []string
	for _, id := range ids {
		if _, ok := d.known[Key{kind, id}]; !ok {
			d.known[Key{kind, id}] = nil
			missing = append(missing, id)
		}
	}
	if len(missing) > 0 {
		d.unwritten(d.source.Find(kind, missing))
	}
}

// unwritten notes what the source returned, and drops the nodes that have been written since.
func (d *Draft) unwritten(nodes []*Node, err error) []*Node {
	if err != nil {
		d.fail(err)
		return nil
	}
	d.spend(queryCost)
	kept := nodes[:0]
	for _, node := range nodes {
		d.spend(rowCost + len(node.Doc))
		if _, written := d.stored[node.Kind][node.ID]; !written {
			d.known[node.Key] = node
			kept = append(kept, node)
		}
	}
	return kept
}

// Under returns the nodes directly under any of the parents, in list order.
func (d *Draft) Under(kind Kind, parents ...string) []*Node {
	nodes := d.unwritten(d.source.Under(kind, parents))
	for _, parent := range parents {
		nodes = slices.AppendSeq(nodes, maps.Values(d.placed[Key{kind, parent}]))
	}
	d.spend(len(nodes) * visitCost)
	slices.SortFunc(nodes, byRank)
	return nodes
}

// First returns up to limit of the earliest nodes in a list.
func (d *Draft) First(kind Kind, parent string, limit int) []*Node {
	// Any that were written may have left the list.
	nodes := d.unwritten(d.source.After(kind, parent, 0, limit+len(d.stored[kind])))
	nodes = slices.DeleteFunc(slices.AppendSeq(nodes, maps.Values(d.placed[Key{kind, parent}])), func(node *Node) bool { return node.Rank == 0 })
	slices.SortFunc(nodes, byRank)
	return nodes[:min(limit, len(nodes))]
}

// Members returns the groups and memberships in a group, in list order.
func (d *Draft) Members(group string) []*Node {
	nodes := append(d.Under(Group, group), d.Under(Membership, group)...)
	slices.SortFunc(nodes, byRank)
	return nodes
}

func byRank(a, b *Node) int {
	if a.Rank != b.Rank {
		return cmp.Compare(a.Rank, b.Rank)
	}
	return cmp.Compare(a.ID, b.ID)
}

// All returns every node of a kind, in order of id.
func (d *Draft) All(kind Kind) []*Node {
	return d.withWritten(kind, d.unwritten(d.source.All(kind)))
}

// Near returns nodes whose ids a missing key may be a slip for: in a small universe, all of its kind.
func (d *Draft) Near(key Key) []*Node {
	return d.withWritten(key.Kind, d.unwritten(d.source.Near(key)))
}

func (d *Draft) withWritten(kind Kind, nodes []*Node) []*Node {
	d.spend(len(d.stored[kind]) * visitCost)
	for id := range d.stored[kind] {
		if node := d.known[Key{kind, id}]; node != nil {
			nodes = append(nodes, node)
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}

// Subtree returns bodies or groups and their descendants of that kind, depth first, each before its children.
func (d *Draft) Subtree(roots ...*Node) []*Node {
	children := map[string][]*Node{}
	for level := roots; len(level) > 0; {
		level = d.Under(level[0].Kind, IDs(level)...)
		for _, node := range level {
			children[node.Parent] = append(children[node.Parent], node)
		}
	}
	var order []*Node
	stack := slices.Clone(roots)
	for slices.Reverse(stack); len(stack) > 0; {
		node := stack[len(stack)-1]
		order, stack = append(order, node), stack[:len(stack)-1]
		for _, child := range slices.Backward(children[node.ID]) {
			stack = append(stack, child)
		}
	}
	return order
}

// Within reports whether a body or group is ancestor or one of its descendants.
func (d *Draft) Within(node, ancestor *Node) bool {
	if node.ID != ancestor.ID && !d.anyAfter(ancestor.Kind, ancestor.ID, 0) {
		return false
	}
	for node != nil && node.ID != ancestor.ID && node.Parent != "" {
		d.spend(visitCost / 3)
		node = d.Node(node.Kind, node.Parent)
	}
	return node != nil && node.ID == ancestor.ID
}

// IDs returns the id of each node.
func IDs(nodes []*Node) []string {
	ids := make([]string, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	return ids
}

// Append puts a node at the end of parent's list, unless it is there already.
func (d *Draft) Append(node Node, parent string) {
	if node.Rank == 0 || node.Parent != parent || !d.isLast(&node) {
		node.Parent, node.Rank = parent, d.nextRank()
	}
	d.Set(node.Key, &node)
}

func (d *Draft) nextRank() int64 {
	d.LastRank++
	return d.LastRank
}

func (d *Draft) isLast(node *Node) bool {
	if node.Kind == Body {
		return !d.anyAfter(Body, node.Parent, node.Rank)
	}
	return !d.anyAfter(Group, node.Parent, node.Rank) && !d.anyAfter(Membership, node.Parent, node.Rank)
}

func (d *Draft) anyAfter(kind Kind, parent string, rank int64) bool {
	for _, node := range d.placed[Key{kind, parent}] {
		d.spend(visitCost / 10)
		if node.Rank > rank {
			return true
		}
	}
	// One more than were written, as any of those may have left the list.
	return len(d.unwritten(d.source.After(kind, parent, rank, len(d.stored[kind])+1))) > 0
}

// Set stores a node, or removes it if node is nil.
func (d *Draft) Set(key Key, node *Node) {
	before := d.Node(key.Kind, key.ID)
	if same(before, node) {
		return
	}
	if _, written := d.stored[key.Kind][key.ID]; !written {
		inner(d.stored, key.Kind)[key.ID] = before
	}
	if !d.inStep[key] {
		d.inStep[key] = true
		d.step = append(d.step, Change{Key: key, Before: before})
	}
	if before != nil {
		delete(d.placed[Key{key.Kind, before.Parent}], key.ID)
	}
	if node != nil {
		inner(d.placed, Key{key.Kind, node.Parent})[key.ID] = node
	}
	d.known[key] = node
}

func inner[K comparable](outer map[K]map[string]*Node, key K) map[string]*Node {
	if outer[key] == nil {
		outer[key] = map[string]*Node{}
	}
	return outer[key]
}
