package importer

import (
	"regexp"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/tree"
)

// server is an address of the API. The first, which is the document's, has no name.
type server struct {
	*v3.Server
	name string
}

func (a *api) declareServer() {
	a.servers = []*server{{Server: a.firstServer(a.model.Servers)}}
}

func (a *api) firstServer(servers []*v3.Server) *v3.Server {
	if len(servers) == 0 {
		return &v3.Server{}
	}
	for _, other := range servers[1:] {
		a.note(other.URL, "only the first of a list of servers is a default; the environment can name another")
	}
	return servers[0]
}

var firstLabel = regexp.MustCompile(`^\w+://([a-z][a-z0-9]*)[a-z0-9-]*\.`)

// serverOf returns the name of an operation's own server, or "".
func (a *api) serverOf(op operation) string {
	own := op.Servers
	if len(own) == 0 {
		own = op.item.Servers
	}
	if len(own) == 0 {
		return ""
	}
	wanted := a.firstServer(own)
	for _, known := range a.servers {
		if strings.TrimSuffix(known.URL, "/") == strings.TrimSuffix(wanted.URL, "/") && tree.Equal(variablesOf(known.Server), variablesOf(wanted)) {
			return known.name
		}
	}
	stem := "other"
	if match := firstLabel.FindStringSubmatch(wanted.URL); match != nil && match[1] != "base" {
		stem = match[1]
	}
	name := freeName(stem, func(name string) bool {
		return slices.ContainsFunc(a.servers, func(s *server) bool { return s.name == name })
	})
	a.servers = append(a.servers, &server{wanted, name})
	return name
}

func variablesOf(s *v3.Server) *tree.Node {
	var variables []*tree.Node
	for name, variable := range s.Variables.FromOldest() {
		variables = append(variables, object("name", name).Set("default", tree.NewString(variable.Default)).Set("enum", strs(variable.Enum)))
	}
	return list(variables)
}

func (a *api) serverSpec() *tree.Node {
	var others []*tree.Node
	for _, s := range a.servers[1:] {
		others = append(others, object("name", s.name).Set("url", tree.NewString(s.URL)).Set("variables", variablesOf(s.Server)))
	}
	return object("baseUrl", a.servers[0].URL).Set("variables", variablesOf(a.servers[0].Server)).Set("servers", list(others))
}
