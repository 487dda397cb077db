package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// credential is one of the toolset's. Scheme is its name in the document, if it has one there.
type credential struct {
	scheme, name, in, key, tokenURL string
	scopes                          []string
}

func (a *api) declareCredentials() {
	if a.model.Components != nil {
		for name, scheme := range a.model.Components.SecuritySchemes.FromOldest() {
			a.declareScheme(name, scheme)
		}
	}
	// This lets a bearer token be sent to an API whose document names no way to sign in.
	if len(a.credentials) == 0 {
		a.credentials = []*credential{{scheme: "token", name: a.credentialName("token"), in: "bearer"}}
	}
}

// credentialName keeps a credential's variable apart from the server's own <SERVER>_TOKEN, which is what its callers send.
func (a *api) credentialName(name string) string {
	if goname.File(a.name+" "+name, "_") == goname.File(a.server+" token", "_") {
		return "api_" + name
	}
	return name
}

func (a *api) declareScheme(name string, scheme *v3.SecurityScheme) {
	c := &credential{scheme: name, name: a.credentialName(name), in: "bearer"}
	switch method := strings.ToLower(scheme.Scheme); {
	case scheme.Type == "apiKey" && slices.Contains([]string{"header", "query", "cookie"}, scheme.In):
		c.in, c.key = scheme.In, cmp.Or(scheme.Name, name)
	case scheme.Type == "http" && (method == "basic" || method == "bearer"):
		c.in = method
	case scheme.Type == "oauth2" && scheme.Flows != nil && scheme.Flows.ClientCredentials != nil && scheme.Flows.ClientCredentials.TokenUrl != "":
		c.tokenURL = scheme.Flows.ClientCredentials.TokenUrl
	case scheme.Type == "oauth2" || scheme.Type == "openIdConnect":
		a.note(name, "no user is signed in, so give an access token, or a hook that has one for each caller")
	default:
		a.note(name+" ("+strings.TrimSpace(scheme.Type+" "+method)+")", "a security scheme was left out; a transport can provide it")
		return
	}
	a.credentials = append(a.credentials, c)
}

// security lists the credentials that an operation sends: those that it or the document names, or else all.
func (a *api) security(op operation) (names []string) {
	requirements := op.Security
	if requirements == nil {
		requirements = a.model.Security
	}
	for _, requirement := range requirements {
		for scheme := range requirement.Requirements.KeysFromOldest() {
			if a.declaresNoScheme() || a.model.Components.SecuritySchemes.GetOrZero(scheme) == nil {
				a.note(scheme, "operations name a security scheme that the document does not declare")
			}
		}
	}
	unsaid := requirements == nil && a.document.Get("security") == nil
	for _, c := range a.credentials {
		wanted := c.scheme != "" && (unsaid || len(requirements) > 0 && a.declaresNoScheme())
		for _, requirement := range requirements {
			for scheme, scopes := range requirement.Requirements.FromOldest() {
				if scheme == c.scheme {
					wanted, c.scopes = true, distinct(append(c.scopes, scopes...))
				}
			}
		}
		if wanted {
			names = append(names, c.name)
		}
	}
	return names
}

func (a *api) credentialSpec() *tree.Node {
	var nodes []*tree.Node
	for _, c := range a.credentials {
		node := object("name", c.name, "in", c.in, "key", c.key, "tokenUrl", c.tokenURL)
		if c.tokenURL != "" {
			node.Set("scopes", strs(c.scopes))
		}
		nodes = append(nodes, node)
	}
	return list(nodes)
}

var (
	keyName = regexp.MustCompile(`^(x_)?(api_?key|(access|auth|api|private|oauth)_?token)$`)
	// keyHeader also takes a vendor's name in front, as in X-Shop-Access-Token and Ocp-Apim-Subscription-Key.
	keyHeader = regexp.MustCompile(`(api_?|(^|_)(auth|secret|subscription)_)key$|(^|_)(api|client)_?secret$|(^|_)(access|auth|api|private|oauth)_?token$`)
	tokenName = regexp.MustCompile(`^(x_)?(access_?|auth_?|oauth_?)?token$`)
	// A body's field or a plain "token" may as well be data, such as a key to store or a page's cursor.
	saysItSignsIn = regexp.MustCompile(`(?i)^\W*(an? |the |your )?(auth(entication|orization)?|oauth\S*|bearer) (access )?token\b`)
)

// credentialFor returns the credential that a parameter or a form's field stands for, or nil.
func (r *request) credentialFor(name, in, description string, chosen *tree.Node) *credential {
	if chosen.Is(tree.String) {
		return r.parameterCredential(chosen.Text)
	}
	for _, c := range r.api.credentials {
		if c.in == in && (c.key == name || in == "header" && strings.EqualFold(c.key, name)) {
			return c
		}
	}
	words := goname.File(name, "_")
	plain := keyName.MatchString(words) && in != "" || keyHeader.MatchString(words) && in == "header" ||
		tokenName.MatchString(words) && (in == "header" || saysItSignsIn.MatchString(description))
	if !plain || in == "path" || chosen.Is(tree.Bool) {
		return nil
	}
	for _, c := range r.api.credentials {
		if c.in == "bearer" && slices.Contains(r.credentials, c.name) && tokenName.MatchString(words) {
			return c
		}
	}
	return r.parameterCredential(words)
}

// parameterCredential returns the credential of that name, which it adds if need be.
func (a *api) parameterCredential(name string) *credential {
	name = a.credentialName(name)
	if i := slices.IndexFunc(a.credentials, func(c *credential) bool { return c.name == name }); i >= 0 {
		return a.credentials[i]
	}
	a.credentials = append(a.credentials, &credential{name: name, in: "parameter"})
	return a.credentials[len(a.credentials)-1]
}

// fill has a credential go where a parameter or field says, and reports whether the spec needs the entry.
func (r *request) fill(entry *tree.Node, c *credential, in string, needed bool) bool {
	r.note(r.tool, "an argument that is a credential is filled in by the server")
	ownPlace := c.in == in && strings.EqualFold(c.key, entry.Get("name").Text)
	if ownPlace && !slices.Contains(r.credentials, c.name) {
		r.credentials = append(r.credentials, c.name)
	}
	entry.Set("credential", tree.NewString(c.name))
	// An optional second place for a secret is one more log that it could end up in.
	return !ownPlace && (needed || c.in == "parameter" || !slices.Contains(r.credentials, c.name) || r.declaresNoScheme())
}

func (a *api) declaresNoScheme() bool {
	return a.model.Components == nil || a.model.Components.SecuritySchemes == nil || a.model.Components.SecuritySchemes.Len() == 0
}
