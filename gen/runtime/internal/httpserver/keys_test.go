package httpserver

import (
	"net"
	"strings"
	"testing"
	"time"
)

func TestALinkExpiresAndDependsOnTheToken(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	issuer := keys{token: "one"}
	key := issuer.key(now.Unix() + 60)
	_, signature, _ := strings.Cut(key, ".")
	switch {
	case !issuer.isValid(key, now):
		t.Error("a new link is refused")
	case issuer.isValid(key, now.Add(time.Minute)):
		t.Error("an expired link is admitted")
	case issuer.isValid("zzzzzzz."+signature, now):
		t.Error("a link's life can be extended")
	case keys{token: "two"}.isValid(key, now):
		t.Error("a link outlives its token")
	}
}

func TestHostsBeyondLoopback(t *testing.T) {
	g := newGuard(&net.TCPAddr{IP: net.IPv4zero}, Options{Hosts: []string{"MCP.example:443"}})
	for host, want := range map[string]bool{"192.0.2.7:3000": true, "mcp.example.": true, "localhost": true, "other.example": false, "": false} {
		if got := g.isOwn(hostname(host)); got != want {
			t.Errorf("%q: admitted = %v", host, got)
		}
	}
}
