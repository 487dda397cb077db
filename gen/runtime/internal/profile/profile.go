// Package profile rewrites advertised input schemas into the forms that
// particular clients take. Calls are still checked against the full spec.
package profile

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Profile is what one client takes. A zero limit is none.
type Profile struct {
	Name string `json:"name"`
	// Clients are words, one of which is in the name that the client gives.
	Clients []string `json:"clients"`
	// Keywords are those that the client reads; none means all.
	Keywords []string `json:"keywords"`
	// Formats are those that it takes, if it reads only some keywords.
	Formats []string `json:"formats"`
	// TypeLists says that type may be a list.
	TypeLists       bool `json:"typeLists"`
	OnlyStringEnums bool `json:"onlyStringEnums"`
	// StrictObjects says that every object must be closed and require all its properties.
	StrictObjects bool `json:"strictObjects"`
	MaxDepth      int  `json:"maxDepth"`
	MaxBytes      int  `json:"maxBytes"`
	MaxProperties int  `json:"maxProperties"`
	MaxEnumValues int  `json:"maxEnumValues"`
	// AddedArguments are those that the client itself adds to every tool's schema, and then sends.
	AddedArguments []string `json:"addedArguments"`
}

//go:embed profiles.json
var source []byte

var profiles = sync.OnceValue(func() (all []*Profile) {
	if err := json.Unmarshal(source, &all); err != nil {
		panic(err)
	}
	return all
})

// Names lists the profiles.
func Names() []string {
	var names []string
	for _, p := range profiles() {
		names = append(names, p.Name)
	}
	return names
}

// Lookup returns the named profile.
func Lookup(name string) (*Profile, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return profiles()[i], nil
	}
	return nil, fmt.Errorf("there is no profile %q; the profiles are %s%s", name, strings.Join(Names(), ", "), codec.Suggest(name, Names()))
}

// None is the name that shows every client the spec's own schemas.
const None = "none"

// Choice is how a server picks a client's profile. The zero value goes by the client's name.
type Choice struct {
	fixed bool
	// chosen is nil for none.
	chosen *Profile
}

// Choose returns the choice that --profile makes: a profile's name, [None] or "".
func Choose(name string) (choice Choice, err error) {
	if choice.fixed = name != ""; choice.fixed && name != None {
		choice.chosen, err = Lookup(name)
	}
	return choice, err
}

// For returns the profile for a client of that name, or nil.
func (c Choice) For(clientName string) *Profile {
	if c.fixed || clientName == "" {
		return c.chosen
	}
	return ForClient(clientName)
}

// ForClient returns the profile for a client's name, or nil.
func ForClient(clientName string) *Profile {
	for _, p := range profiles() {
		if slices.ContainsFunc(p.Clients, func(word string) bool { return strings.Contains(strings.ToLower(clientName), word) }) {
			return p
		}
	}
	return nil
}

// Trim returns a call's arguments without those that the client added, unless the tool declares them too.
func (p *Profile) Trim(tool *catalog.Tool, arguments []byte) []byte {
	for _, name := range p.AddedArguments {
		if !bytes.Contains(arguments, []byte(name)) || wire.Member(wire.Member([]byte(tool.InputSchema), "properties"), name) != nil {
			continue
		}
		kept := []byte("{")
		if wire.Members(arguments, func(key, value []byte) {
			if string(key) != name {
				kept = append(append(append(wire.AppendString(kept, key), ':'), value...), ',')
			}
		}) {
			arguments = append(bytes.TrimSuffix(kept, []byte(",")), '}')
		}
	}
	return arguments
}

// Rewrite returns the tools as the client is to see them.
func (p *Profile) Rewrite(tools []catalog.Tool) []catalog.Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		if schema, err := tree.ParseJSON(tool.Name, []byte(tool.InputSchema)); err == nil {
			tools[i].InputSchema = catalog.JSON(p.fit(schema).JSON())
		}
	}
	return tools
}

func (p *Profile) reads(keyword string) bool {
	return len(p.Keywords) == 0 || slices.Contains(p.Keywords, keyword)
}

// detail is how much of a schema is kept.
type detail struct {
	// depth is the levels of objects that keep their properties; deeper ones are summed up in words.
	depth int
	// text is the most characters of a description.
	text int
	// mergeUnions shows a union of objects as one object.
	mergeUnions bool
}

const unlimited = 1 << 20

// fit returns the most detailed form that is within the profile's limits, or else the least.
func (p *Profile) fit(schema *tree.Node) (form *tree.Node) {
	deepest := unlimited
	if p.MaxDepth > 0 {
		deepest = p.MaxDepth
	}
	details := []detail{{depth: deepest, text: unlimited}}
	for depth := min(deepest, 5); depth >= 1; depth-- {
		details = append(details, detail{depth, unlimited, false}, detail{depth, 160, false}, detail{depth, unlimited, true}, detail{depth, 160, true})
	}
	for _, d := range append(details, detail{1, 60, true}, detail{1, 0, true}) {
		if form = newRewriter(p, d, schema).root(); p.holds(form) {
			break
		}
	}
	return form
}

func (p *Profile) holds(schema *tree.Node) bool {
	properties, values := 0, 0
	schema.Walk(func(n *tree.Node) {
		properties += len(n.Get("properties").Fields())
		values += len(n.Get("enum").Elements())
	})
	within := func(n, limit int) bool { return limit == 0 || n <= limit }
	return within(properties, p.MaxProperties) && within(values, p.MaxEnumValues) && (p.MaxBytes == 0 || len(schema.JSON()) <= p.MaxBytes)
}
