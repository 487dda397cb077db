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

func (s Server) fill() (string, error) {
	if address := getenv(s.Variable); address != "" {
		return address, nil
	}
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
