package pack

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// listing is the MCP registry's server.json.
type listing struct {
	Schema      string         `json:"$schema"`
	Name        string         `json:"name"`
	Title       string         `json:"title,omitempty"`
	Description string         `json:"description"`
	Version     string         `json:"version"`
	Repository  *repository    `json:"repository,omitempty"`
	Packages    []distribution `json:"packages,omitempty"`
	Remotes     []transport    `json:"remotes,omitempty"`
}

type repository struct {
	URL    string `json:"url"`
	Source string `json:"source"`
}

type distribution struct {
	RegistryType string          `json:"registryType"`
	Identifier   string          `json:"identifier"`
	FileSHA256   string          `json:"fileSha256,omitempty"`
	Transport    transport       `json:"transport"`
	Environment  []listedSetting `json:"environmentVariables,omitempty"`
}

type transport struct {
	Type string `json:"type"`
	URL  string `json:"url,omitempty"`
}

type listedSetting struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Default     string `json:"default,omitempty"`
	IsRequired  bool   `json:"isRequired,omitempty"`
	IsSecret    bool   `json:"isSecret,omitempty"`
}

// releasePaths lead from a repository to a release's file, by its tag and name, on the hosts that the registry takes bundles from.
var releasePaths = map[string]string{"github": "/releases/download/%s/%s", "gitlab": "/-/releases/%s/downloads/%s"}

// Listing returns server.json, which names the bundle by its checksum, and whether it says where to get the server.
func (p *Package) Listing(bundle []byte) (text []byte, obtainable bool) {
	server, stdio := &p.model.Catalog, transport{Type: "stdio"}
	l := listing{
		Schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		Name:   p.RegistryName, Title: server.Title, Description: p.Description, Version: server.Version,
	}
	download := p.BundleURL
	for source, release := range releasePaths {
		if strings.HasPrefix(p.Repository, "https://"+source+".com/") {
			l.Repository, download = &repository{p.Repository, source}, cmp.Or(download, p.Repository+fmt.Sprintf(release, "v"+server.Version, p.BundleName()))
		}
	}
	if download != "" {
		download = strings.ReplaceAll(download, "{version}", server.Version)
		l.Packages = append(l.Packages, distribution{RegistryType: "mcpb", Identifier: download, FileSHA256: fmt.Sprintf("%x", sha256.Sum256(bundle)), Transport: stdio})
	}
	if p.Image != "" {
		// A tag cannot hold the plus of a version's build.
		image := distribution{RegistryType: "oci", Identifier: p.Image + ":" + strings.ReplaceAll(server.Version, "+", "-"), Transport: stdio}
		for _, s := range p.settings {
			image.Environment = append(image.Environment, listedSetting{s.variable, s.description, s.fallback, s.required, s.secret})
		}
		l.Packages = append(l.Packages, image)
	}
	if p.URL != "" {
		l.Remotes = []transport{{"streamable-http", p.URL}}
	}
	return indented(l), len(l.Packages)+len(l.Remotes) > 0
}
