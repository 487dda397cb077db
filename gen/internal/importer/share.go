package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// ownKeywords stay where a shared schema is used, since they speak of that use.
var ownKeywords = []string{"description", "default", "title", "deprecated"}

// use is one place where a schema is written out.
type use struct {
	node *tree.Node
	// tool and name are the file that it is in, and what it is called there.
	tool, name string
}

// shareRepeated moves each object or enum that is written out more than once to a file, the biggest first.
func (t *Toolset) shareRepeated() {
	for {
		uses := t.repeated()
		if len(uses) == 0 {
			return
		}
		moved := map[*tree.Node]bool{}
		for _, shape := range slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
			// Moving a schema changes how often those within it are written, so they wait for the next round.
			if !slices.ContainsFunc(uses[shape], func(u use) bool { return moved[u.node] }) {
				for _, u := range uses[shape] {
					u.node.Walk(func(n *tree.Node) { moved[n] = true })
				}
				t.share(uses[shape])
			}
		}
	}
}

func shapeOf(s *tree.Node) *tree.Node {
	shape := *s
	shape.Members = slices.DeleteFunc(slices.Clone(s.Members), func(m tree.Member) bool { return slices.Contains(ownKeywords, m.Key) })
	return &shape
}

// repeated returns the uses of each shape that has several.
func (t *Toolset) repeated() map[string][]use {
	uses := map[string][]use{}
	var collect func(s *tree.Node, file, name string)
	collect = func(s *tree.Node, file, name string) {
		schema.EachSubschema(s, func(keyword, step string, sub *tree.Node) {
			subName := name
			switch keyword {
			case "properties":
				subName = step
			case "items":
				subName = singular(name)
			}
			worthIt := len(sub.Get("properties").Fields()) > 1 || len(sub.Get("enum").Elements()) > 2
			if shape := shapeOf(sub).JSON(); worthIt && sub.Get("type") != nil && !strings.Contains(shape, `"$ref":`) {
				uses[shape] = append(uses[shape], use{sub, file, subName})
			}
			collect(sub, file, subName)
		})
	}
	for _, file := range slices.Sorted(maps.Keys(t.files)) {
		for _, root := range t.rootsOf(file) {
			if movable(root) {
				collect(root, file, strings.TrimSuffix(file[strings.Index(file, "/")+1:], ".yaml"))
			}
		}
	}
	maps.DeleteFunc(uses, func(_ string, list []use) bool { return len(list) < 2 })
	return uses
}

func (t *Toolset) rootsOf(file string) []*tree.Node {
	node := t.files[file]
	if strings.HasPrefix(file, "schemas/") {
		return []*tree.Node{node}
	}
	return slices.DeleteFunc([]*tree.Node{node.Get("input"), node.Get("output")}, func(n *tree.Node) bool { return n == nil })
}

func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	if strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss") && !strings.HasSuffix(name, "us") {
		return strings.TrimSuffix(name, "s")
	}
	return name + " item"
}

func (t *Toolset) share(uses []use) {
	name := uses[0].name
	if t.files["schemas/"+goname.File(name, "-")+".yaml"] != nil {
		name = strings.TrimSuffix(uses[0].tool[strings.Index(uses[0].tool, "/")+1:], ".yaml") + " " + name
	}
	file := t.freeFile("schemas", name, "-")
	t.files[file] = shapeOf(uses[0].node)
	for _, u := range uses {
		target := "../" + file
		if strings.HasPrefix(u.tool, "schemas/") {
			target = strings.TrimPrefix(file, "schemas/")
		}
		own := slices.DeleteFunc(slices.Clone(u.node.Members), func(m tree.Member) bool { return !slices.Contains(ownKeywords, m.Key) })
		u.node.Members = append(refTo(target).Members, own...)
	}
}
