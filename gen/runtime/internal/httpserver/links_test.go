package httpserver

import (
	"strings"
	"testing"
	"time"
)

func TestALinkExpiresAndDependsOnTheSecret(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	issuer := links{"one"}
	key := issuer.key(grant{Expires: now.Unix() + 60, Subject: "ann", Scopes: []string{"a:read"}})
	_, signature, _ := strings.Cut(key, ".")
	wider, _, _ := strings.Cut(issuer.key(grant{Expires: now.Unix() + 600, Subject: "ann", Scopes: []string{"*"}}), ".")
	switch opened := issuer.open(key, now); {
	case opened == nil || opened.Subject != "ann" || !opened.Allows("a:read") || opened.Allows("a:write"):
		t.Errorf("a new link stands for %+v", opened)
	case issuer.open(key, now.Add(time.Minute)) != nil:
		t.Error("an expired link is admitted")
	case issuer.open(wider+"."+signature, now) != nil:
		t.Error("a link can be widened")
	case links{"two"}.open(key, now) != nil:
		t.Error("a link outlives its secret")
	}
}

func TestHostsBeyondLoopback(t *testing.T) {
	g := newGuard(Options{Binding: Exposed, Hosts: []string{"MCP.example:443"}})
	for host, want := range map[string]bool{"192.0.2.7:3000": true, "mcp.example.": true, "localhost": true, "other.example": false, "": false} {
		if got := g.isOwn(hostname(host)); got != want {
			t.Errorf("%q: admitted = %v", host, got)
		}
	}
}
