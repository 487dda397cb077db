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

// guard keeps other sites' pages out: by their Origin, and by the Host that
// they would have after pointing their own name at this machine.
type guard struct {
	loopback bool
	hosts    []string
	origins  []string
}

func newGuard(addr *net.TCPAddr, opts Options) guard {
	g := guard{loopback: addr.IP.IsLoopback(), hosts: []string{"localhost"}, origins: opts.Origins}
	for _, host := range opts.Hosts {
		g.hosts = append(g.hosts, hostname(host))
	}
	if name, err := os.Hostname(); err == nil && !g.loopback {
		g.hosts = append(g.hosts, hostname(name))
	}
	return g
}

// ParseOrigin returns an origin as a browser sends it.
func ParseOrigin(text string) (string, error) {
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

// admit reports whether the request goes on. If not, it has been answered.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) bool {
	if !g.isOwn(hostname(r.Host)) {
		refuse(w, http.StatusForbidden, "the Host %.100q is not this server's; --allow-host admits it", r.Host)
		return false
	}
	header := w.Header()
	header.Set("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if origin != "http://"+r.Host && origin != "https://"+r.Host && !slices.Contains(g.origins, origin) {
		refuse(w, http.StatusForbidden, "the Origin %.100q may not call this server; --allow-origin admits it", origin)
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
	return err == nil && (address.IsLoopback() || !g.loopback)
}
