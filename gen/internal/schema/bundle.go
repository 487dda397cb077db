package schema

import (
	"strconv"

	"github.com/tenon/tenon/gen/internal/tree"
)

// maxInlined bounds an advertised schema's subschemas. Past it, shared ones go to $defs, as recursive ones always do.
const maxInlined = 20_000

// Advertised returns the schema as clients are shown it: self-contained, merged,
// with references inlined unless recursive, and with any shorter forms in place.
func (s *Schema) Advertised() *tree.Node { return s.advertised(false) }

// AdvertisedResult is [Schema.Advertised] for a result, which has no writeOnly property.
func (s *Schema) AdvertisedResult() *tree.Node { return s.advertised(true) }

func (s *Schema) advertised(result bool) *tree.Node {
	root := s.Shown()
	b := bundler{view: (*Schema).Shown, advertising: true, result: result, hoisted: map[*Schema]bool{}, names: map[*Schema]string{}, defs: tree.NewObject()}
	sizes := map[*Schema]int{}
	if b.measure(root, sizes) > maxInlined {
		for identity, size := range sizes {
			b.hoisted[identity] = b.hoisted[identity] || (identity.Standalone && size > 1)
		}
	}
	return b.finish(b.body(root))
}

// Exact returns a self-contained schema that enforces all that this one does,
// with its keywords as written, so that a library can judge independently.
func (s *Schema) Exact() *tree.Node { return s.exact(false) }

// ExactResult is [Schema.Exact] for a result, which has no writeOnly property.
func (s *Schema) ExactResult() *tree.Node { return s.exact(true) }

func (s *Schema) exact(result bool) *tree.Node {
	b := bundler{view: func(s *Schema) *Schema { return s }, result: result, hoisted: map[*Schema]bool{}, names: map[*Schema]string{}, defs: tree.NewObject()}
	return b.finish(b.body(s))
}

// Shown returns the flat schema that stands for s in a tool list.
func (s *Schema) Shown() *Schema {
	flat := s.Flat()
	short := flat.Get("x-advertise").Sub
	if short == nil {
		return flat
	}
	described := short.Shown()
	if description := flat.Get("description"); description.Name != "" && !short.Has("description") {
		identity := described.Identity
		described = described.With(description)
		described.Identity = identity
	}
	return described
}

type bundler struct {
	view                func(*Schema) *Schema
	advertising, result bool
	hoisted             map[*Schema]bool
	names               map[*Schema]string
	defs                *tree.Node
}

// measure counts the subschemas that inlining would give, and hoists those that contain themselves.
func (b *bundler) measure(s *Schema, sizes map[*Schema]int) int {
	if size, seen := sizes[s.Identity]; seen {
		if size == 0 {
			b.hoisted[s.Identity] = true
		}
		return size
	}
	sizes[s.Identity] = 0
	size := 1
	for _, keyword := range s.Keywords {
		if b.keeps(keyword) {
			for _, sub := range keyword.Subschemas() {
				size = min(size+b.measure(b.view(sub), sizes), 2*maxInlined)
			}
		}
	}
	sizes[s.Identity] = size
	return size
}

func (b *bundler) keeps(keyword Keyword) bool {
	if b.advertising {
		return !keywords[keyword.Name].private && !keyword.Implied
	}
	return keyword.Asserts()
}

func (b *bundler) finish(root *tree.Node) *tree.Node {
	if len(b.defs.Members) > 0 {
		root.Set("$defs", b.defs)
	}
	return root
}

// reference returns a $ref to s, which it adds to $defs the first time.
func (b *bundler) reference(s *Schema) *tree.Node {
	name, known := b.names[s]
	if !known {
		name = asciiName(s.Name)
		for n := 2; b.defs.Get(name) != nil; n++ {
			name = asciiName(s.Name) + strconv.Itoa(n)
		}
		b.names[s] = name
		b.defs.Set(name, tree.NewObject())
		b.defs.Set(name, b.body(s))
	}
	return tree.NewObject().Set("$ref", tree.NewString("#/$defs/"+name))
}

func asciiName(name string) string {
	ascii := []byte(name)
	for i, c := range ascii {
		if c >= 0x80 {
			ascii[i] = '_'
		}
	}
	return string(ascii)
}

func (b *bundler) subschema(s *Schema, keyword string) *tree.Node {
	s = b.view(s)
	switch {
	case b.advertising && b.hoisted[s.Identity]:
		ref := b.reference(s.Identity)
		if s.Text("description") != s.Identity.Text("description") {
			ref.Set("description", s.Value("description"))
		}
		return deprecated(s, ref.Set("deprecated", s.Value("deprecated")))
	// A boolean is the usual spelling here, but as a property's schema it makes some clients drop every tool.
	case keyword != "properties" && (s.Never || (len(s.Keywords) == 0 && keyword == "additionalProperties")):
		return tree.NewBool(!s.Never)
	}
	return b.body(s)
}

// deprecated makes an advertised schema's description say so, if it is.
func deprecated(s *Schema, node *tree.Node) *tree.Node {
	if s.Value("deprecated").True() {
		node.Set("description", tree.NewString(Deprecate(s.Text("description"))))
	}
	return node
}

func (b *bundler) body(s *Schema) *tree.Node {
	node := tree.NewObject()
	if s.Never {
		return node.Set("not", tree.NewObject())
	}
	if b.result {
		s = s.readable()
	}
	var target *tree.Node
	for _, keyword := range s.Keywords {
		value := keyword.Value
		switch holds := keywords[keyword.Name].holds; {
		case !b.keeps(keyword):
			continue
		case keyword.Name == "$ref" && keyword.Sub != nil:
			target = b.reference(keyword.Sub)
			continue
		case holds == HoldsOne:
			value = b.subschema(keyword.Sub, keyword.Name)
		case holds == HoldsList:
			value = tree.NewArray()
			for _, sub := range keyword.List {
				value.Items = append(value.Items, b.subschema(sub, keyword.Name))
			}
		case holds == HoldsNamed:
			value = tree.NewObject()
			for _, named := range keyword.Named {
				value.Members = append(value.Members, tree.Member{Key: named.Name, Value: b.subschema(named.Schema, keyword.Name), Pos: named.Pos})
			}
		}
		node.Members = append(node.Members, tree.Member{Key: keyword.Name, Value: value, Pos: keyword.Pos})
	}
	if node.Pos = s.Pos; b.advertising {
		deprecated(s, node)
	}
	if target != nil {
		// Draft-07 ignores whatever stands beside a $ref, but reads allOf as 2020-12 does.
		node.Set("allOf", tree.NewArray(append(node.Get("allOf").Elements(), target)...))
	}
	return node
}
