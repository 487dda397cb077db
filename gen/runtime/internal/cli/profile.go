package cli

import (
	"sync"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
)

// noProfile shows every client the spec's own schemas.
const noProfile = "none"

func profileNames() []string { return append(profile.Names(), noProfile) }

// advertiser shows tools in the form that --profile, or else the client's name, calls for.
type advertiser struct {
	// chosen is what --profile named, if fixed is set; nil is none.
	chosen *profile.Profile
	fixed  bool

	mu        sync.Mutex
	rewritten map[*profile.Profile][]catalog.Tool
}

func (a *app) chooseProfile() (err error) {
	a.advertiser.fixed = a.profileName != ""
	if a.advertiser.fixed && a.profileName != noProfile {
		if a.advertiser.chosen, err = profile.Lookup(a.profileName); err != nil {
			return unknown("profile", a.profileName, profileNames())
		}
	}
	return nil
}

// advertise must always be given the same tools: it rewrites them once for each profile.
func (v *advertiser) advertise(clientName string, tools []catalog.Tool) []catalog.Tool {
	chosen := v.chosen
	if !v.fixed {
		chosen = profile.ForClient(clientName)
	}
	if chosen == nil {
		return tools
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.rewritten == nil {
		v.rewritten = map[*profile.Profile][]catalog.Tool{}
	}
	if v.rewritten[chosen] == nil {
		v.rewritten[chosen] = chosen.Rewrite(tools)
	}
	return v.rewritten[chosen]
}
