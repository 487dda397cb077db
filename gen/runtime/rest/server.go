package rest

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Server is one address of an API.
type Server struct {
	Name string
	// URL is used unless the environment variable is set. It may hold {placeholders}, and may be relative to the first server's.
	URL, Variable string
	Placeholders  []Placeholder
}

// Placeholder is a part of a server's URL that an environment variable sets.
type Placeholder struct {
	Name, Variable, Default string
	// Values, if there are any, are all that it may be.
	Values []string
}

// address returns the base URL of the named server, and the environment variable that changes it.
func (c *Client) address(name string) (base *url.URL, variable string, err error) {
	first := c.config.Servers[0]
	server := c.config.Servers[max(0, slices.IndexFunc(c.config.Servers, func(s Server) bool { return s.Name == name }))]
	text, err := server.fill()
	if err != nil {
		return nil, "", err
	}
	if server.Name != first.Name && getenv(server.Variable) == "" {
		main, _, err := c.address(first.Name)
		own, ownErr := url.Parse(text)
		switch moved := strings.TrimSuffix(getenv(first.Variable), "/"); {
		case ownErr == nil && !own.IsAbs() && err != nil:
			return nil, "", err
		case ownErr == nil && !own.IsAbs():
			return main.ResolveReference(own), server.Variable, nil
		// Credentials for a mock or a private installation must not go to the public one's other hosts.
		case moved != "" && moved != strings.TrimSuffix(first.URL, "/"):
			return main, server.Variable, err
		}
	}
	if base, err = url.Parse(text); err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" {
		return nil, "", fmt.Errorf("the API's address is not known; set %s to its base URL, starting with http:// or https://, and restart the server", server.Variable)
	}
	return base, server.Variable, nil
}

// tokenAddress returns where a credential's tokens come from. Like the other servers, it follows
// a base URL that was moved, so that a mock's or a sandbox's client secret does not go to the public host.
func (c *Client) tokenAddress(credential Credential) (*url.URL, error) {
	variable := credential.Variable + TokenURLSuffix
	endpoint, err := url.Parse(cmp.Or(getenv(variable), credential.TokenURL))
	if err != nil {
		return nil, fmt.Errorf("set %s to the address that gives tokens", variable)
	} else if endpoint.IsAbs() && getenv(variable) != "" {
		return endpoint, nil
	}
	base, baseVariable, err := c.address("")
	if err != nil {
		return nil, err
	}
	text, _ := c.config.Servers[0].usual() // a placeholder that cannot be filled leaves no usual host
	usual, _ := url.Parse(text)
	switch {
	case !endpoint.IsAbs():
		return base.ResolveReference(endpoint), nil
	case usual == nil || usual.Host == "" || base.Host == usual.Host || base.Host == endpoint.Host:
		return endpoint, nil
	case endpoint.Host == usual.Host:
		endpoint.Scheme, endpoint.Host = base.Scheme, base.Host
		return endpoint, nil
	}
	return nil, fmt.Errorf("%s names another host than %s, so its client secret may not be for %s; set %s too, and restart the server", baseVariable, text, endpoint, variable)
}

func (s Server) fill() (string, error) {
	if address := getenv(s.Variable); address != "" {
		return address, nil
	}
	return s.usual()
}

// usual returns the server's own URL, with its placeholders filled.
func (s Server) usual() (string, error) {
	var pairs []string
	for _, p := range s.Placeholders {
		value := cmp.Or(getenv(p.Variable), p.Default)
		if len(p.Values) > 0 && value != p.Default && !slices.Contains(p.Values, value) {
			return "", fmt.Errorf("%s is %q; set it to one of %s, and restart the server", p.Variable, value, strings.Join(p.Values, ", "))
		}
		pairs = append(pairs, "{"+p.Name+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(s.URL), nil
}

// getenv drops the line end that a value read from a file often has.
func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }
