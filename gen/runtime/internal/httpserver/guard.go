package httpserver

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Binding is what the server listens on.
type Binding int

// The bindings.
const (
	// Mounted is a handler in another program's server, whose names are not known here.
	Mounted Binding = iota
	Loopback
	Exposed
)

// guard keeps other sites' pages out: by their Origin, and by the Host that
// they would have after pointing their own name at this machine.
type guard struct {
	binding Binding
	// anyName is whether a mounted server was given no names to hold a Host against.
	anyName  bool
	signedIn bool
	hosts    []string
	origins  []string
}

func newGuard(opts Options) guard {
	g := guard{
		binding: opts.Binding, anyName: opts.Binding == Mounted && opts.Hosts == nil, signedIn: opts.Authenticate != nil,
		hosts: []string{"localhost"}, origins: slices.Clone(opts.Origins),
	}
	for _, host := range opts.Hosts {
		g.hosts = append(g.hosts, hostname(host))
	}
	if name, err := os.Hostname(); err == nil && g.binding == Exposed {
		g.hosts = append(g.hosts, hostname(name))
	}
	if public := opts.PublicURL; public != nil {
		origin, _ := parseOrigin(public.String()) // it has a scheme and a host
		g.hosts, g.origins = append(g.hosts, hostname(public.Host)), append(g.origins, origin)
	}
	return g
}

// Normalize checks the hosts and origins, and puts the origins in the form that a browser sends.
func (o *Options) Normalize() (err error) {
	for _, name := range o.Hosts {
		if strings.ContainsAny(name, "/*") {
			return fmt.Errorf("--allow-host: %q is not a host name; give one such as example.com, with no scheme, path or wildcard", name)
		}
	}
	o.Origins = slices.Clone(o.Origins)
	for i, origin := range o.Origins {
		if o.Origins[i], err = parseOrigin(origin); err != nil {
			return fmt.Errorf("--allow-origin: %w", err)
		}
	}
	return nil
}

// parseOrigin returns an origin as a browser sends it.
func parseOrigin(text string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme == "" || parsed.Host == "" || strings.Contains(parsed.Host, "*") {
		return "", fmt.Errorf("%q is not an origin; give a scheme and a host, such as https://example.com, with no wildcard", text)
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort), nil
}

func hostname(hostPort string) string {
	name := (&url.URL{Host: strings.TrimSpace(hostPort)}).Hostname()
	return strings.TrimSuffix(strings.ToLower(name), ".")
}

// admitHost reports whether the request goes on. If not, it has been answered.
func (g *guard) admitHost(w http.ResponseWriter, r *http.Request) bool {
	// A rebound name matters only to a server that trusts whoever can reach it on loopback.
	if g.anyName && (g.signedIn || !cameByLoopback(r)) || g.isOwn(hostname(r.Host)) {
		return true
	}
	setting := "--allow-host"
	if g.binding == Mounted {
		setting = "Options.Hosts"
	}
	refuse(w, http.StatusForbidden, "the Host %.100q is not this server's; %s admits it", r.Host, setting)
	return false
}

func cameByLoopback(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.IsLoopback()
}

// opens reports whether a page of that origin may make the visit. A module's origins open only its own routes.
func (g *guard) opens(origin string, r *http.Request, v visit, all modules) bool {
	switch {
	case origin == "http://"+r.Host, origin == "https://"+r.Host, slices.Contains(g.origins, origin), v.route == metadataPath:
		return true
	case v.module != nil:
		return slices.Contains(v.module.Origins, origin)
	}
	// A page asks whether its server is up, and needs to read the refusal of a route that does not exist.
	return (v.route == "" || v.route == "/health") && all.admitsOrigin(origin)
}

// admitOrigin reports whether the request goes on. If not, it has been answered.
func (g *guard) admitOrigin(w http.ResponseWriter, r *http.Request, v visit, all modules) bool {
	header := w.Header()
	header["Vary"] = append(header["Vary"], "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if !g.opens(origin, r, v, all) {
		setting := "--allow-origin"
		if g.binding == Mounted {
			setting = "Options.Origins"
		}
		refuse(w, http.StatusForbidden, "the Origin %.100q may not call %.200s; %s admits it", origin, r.URL.Path, setting)
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	// The wildcard is for the modules' own headers.
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, *")
	if r.Method != http.MethodOptions {
		return true
	}
	// A preflight carries no credentials, so it is answered before the token is asked for.
	header.Add("Vary", "Access-Control-Request-Headers")
	header.Set("Access-Control-Allow-Methods", "GET,HEAD,PUT,PATCH,POST,DELETE")
	header.Set("Access-Control-Max-Age", "600")
	if wanted := r.Header.Get("Access-Control-Request-Headers"); wanted != "" {
		header.Set("Access-Control-Allow-Headers", wanted)
	}
	if r.Header.Get("Access-Control-Request-Private-Network") == "true" {
		header.Set("Access-Control-Allow-Private-Network", "true")
	}
	w.WriteHeader(http.StatusNoContent)
	return false
}

func (g *guard) isOwn(host string) bool {
	if slices.Contains(g.hosts, host) {
		return true
	}
	// An address cannot be rebound, and behind NAT the server does not know its own.
	address, err := netip.ParseAddr(host)
	return err == nil && (address.IsLoopback() || g.binding != Loopback)
}
