package pack

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// manifest is a bundle's manifest.json, in version 0.3 of its format.
type manifest struct {
	ManifestVersion string `json:"manifest_version"`
	Name            string `json:"name"`
	DisplayName     string `json:"display_name,omitempty"`
	Version         string `json:"version"`
	Description     string `json:"description"`
	Author          struct {
		Name string `json:"name"`
	} `json:"author"`
	Repository      *sourceControl `json:"repository,omitempty"`
	License         string         `json:"license,omitempty"`
	PrivacyPolicies []string       `json:"privacy_policies,omitempty"`
	Server          struct {
		Type       string `json:"type"`
		EntryPoint string `json:"entry_point"`
		Launch     launch `json:"mcp_config"`
	} `json:"server"`
	Compatibility struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
	UserConfig map[string]userSetting `json:"user_config"`
	Tools      []listedTool           `json:"tools,omitempty"`
	// PromptsGenerated sends a host to the server for them, since the manifest wants each one's whole text.
	PromptsGenerated bool `json:"prompts_generated,omitempty"`
}

type sourceControl struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

type launch struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Overrides map[string]launch `json:"platform_overrides,omitempty"`
}

type userSetting struct {
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Required    bool   `json:"required,omitempty"`
	Sensitive   bool   `json:"sensitive,omitempty"`
	// Default is a string or a boolean. Without one, a host passes on the placeholder itself, in place of a value that was not given.
	Default any `json:"default,omitempty"`
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// manifest describes a bundle that has these programs, by platform.
func (p *Package) manifest(programs map[string]string) manifest {
	server := &p.model.Catalog
	m := manifest{
		ManifestVersion: "0.3", Name: server.Name, DisplayName: server.Title, Version: server.Version, Description: p.Description,
		License: p.License, PrivacyPolicies: p.PrivacyPolicies, UserConfig: map[string]userSetting{},
	}
	if m.Author.Name = p.Author; p.Repository != "" {
		m.Repository = &sourceControl{"git", p.Repository}
	}
	m.Compatibility.Platforms = slices.Sorted(maps.Keys(programs))
	m.Server.Type, m.Server.EntryPoint = "binary", programs[m.Compatibility.Platforms[0]]
	const unpacked = "${__dirname}/"
	m.Server.Launch = launch{Command: unpacked + m.Server.EntryPoint, Args: []string{"serve"}, Env: map[string]string{}, Overrides: map[string]launch{}}
	for _, platform := range m.Compatibility.Platforms[1:] {
		m.Server.Launch.Overrides[platform] = launch{Command: unpacked + programs[platform]}
	}
	for _, s := range p.settings {
		key := strings.ToLower(strings.ReplaceAll(s.key, "-", "_"))
		m.UserConfig[key], m.Server.Launch.Env[s.variable] = s.forUser(), "${user_config."+key+"}"
	}
	for _, toolset := range server.Toolsets {
		for _, tool := range toolset.Tools {
			m.Tools = append(m.Tools, listedTool{tool.Name, firstSentence(tool.Description)})
		}
		m.PromptsGenerated = m.PromptsGenerated || len(toolset.Prompts) > 0
	}
	return m
}

// forUser asks for a number as text, which unlike a number can be left empty.
func (s setting) forUser() userSetting {
	u := userSetting{Type: "string", Title: s.key, Description: s.description, Required: s.required, Sensitive: s.secret, Default: s.fallback}
	switch {
	case s.kind == "boolean":
		u.Type, u.Default = s.kind, cmp.Or(s.fallback, "false") == "true"
	case s.kind == "directory":
		u.Type = s.kind
	case s.required && s.fallback == "":
		u.Default = nil
	}
	return u
}
