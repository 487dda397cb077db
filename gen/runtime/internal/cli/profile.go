package cli

import "github.com/tenon/tenon/gen/runtime/catalog"

func profileNames() []string { return nil }

func (a *app) checkProfile() error {
	if a.profileName == "" {
		return nil
	}
	return unknown("profile", a.profileName, profileNames())
}

// advertise returns the tools in the form that --profile, or else the client's name, calls for.
func (a *app) advertise(_ string, tools []catalog.Tool) []catalog.Tool { return tools }
