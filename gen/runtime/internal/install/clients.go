package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Client is a program that starts MCP servers, and where it lists them.
type Client struct {
	Name string
	// ProjectFile is relative to a project's folder, or empty if the client has none.
	ProjectFile string
	UserFile    func(Machine) string
	// key holds the servers, by name. typed is whether an entry must say that it is stdio.
	key   string
	typed bool
	// reference is how its file refers to a variable. Codex has a list of names instead.
	reference string
	// plainName is whether it takes only letters, digits, - and _ in a server's name.
	plainName bool
	// UserApproval and ProjectApproval are what the user must still do before it starts a server from either file.
	UserApproval, ProjectApproval string
}

// Machine is what decides where a user's settings are.
type Machine struct {
	OS     string
	Home   string
	Getenv func(name string) string
}

// Clients returns the clients that a server can be added to.
func Clients() []Client {
	const geminiTrust = "Trust the folder when Gemini CLI asks: it starts no server in an untrusted one."
	const vscodeTrust = "Trust the server when VS Code asks."
	return []Client{
		{Name: "claude-desktop", key: "mcpServers", UserFile: claudeDesktopFile},
		{
			Name: "claude-code", key: "mcpServers", ProjectFile: ".mcp.json", reference: "${%s}", plainName: true,
			ProjectApproval: "Approve the project's server when Claude Code asks.",
			UserFile: func(m Machine) string {
				return filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")
			},
		},
		{
			Name: "cursor", key: "mcpServers", ProjectFile: ".cursor/mcp.json", reference: "${env:%s}",
			ProjectApproval: "Enable the project's server in Cursor's MCP settings.",
			UserFile:        func(m Machine) string { return filepath.Join(m.Home, ".cursor", "mcp.json") },
		},
		{
			Name: "vscode", key: "servers", typed: true, ProjectFile: ".vscode/mcp.json", reference: "${env:%s}",
			UserApproval: vscodeTrust, ProjectApproval: vscodeTrust,
			UserFile: func(m Machine) string { return filepath.Join(m.configDir(), "Code", "User", "mcp.json") },
		},
		{
			Name: "codex", key: "mcp_servers", ProjectFile: ".codex/config.toml", plainName: true,
			ProjectApproval: "Trust the project when Codex asks: it ignores an untrusted project's settings.",
			UserFile: func(m Machine) string {
				return filepath.Join(cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml")
			},
		},
		{
			Name: "gemini", key: "mcpServers", ProjectFile: ".gemini/settings.json", reference: "${%s}",
			UserApproval: geminiTrust, ProjectApproval: geminiTrust,
			UserFile: func(m Machine) string {
				return filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini", "settings.json")
			},
		},
	}
}

// CheckName returns why the client would refuse a server of that name, or nil.
func (c Client) CheckName(name string) error {
	if strings.TrimSpace(name) == "" || c.plainName && !isPlain(name) {
		return fmt.Errorf("%s takes no server named %q; use letters, digits, - and _", c.Name, name)
	}
	return nil
}

func isPlain(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

func (c Client) usesTOML() bool { return strings.HasSuffix(c.ProjectFile, ".toml") }

func (m Machine) configDir() string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		return cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
	}
	return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
}

func claudeDesktopFile(m Machine) string {
	const name = "claude_desktop_config.json"
	usual := filepath.Join(m.configDir(), "Claude", name)
	switch m.OS {
	case "windows": // the packaged build reads its own copy of the folder
		packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local")), "Packages")
		if dirs, _ := filepath.Glob(filepath.Join(packages, "Claude_*", "LocalCache", "Roaming", "Claude")); len(dirs) > 0 {
			return filepath.Join(dirs[0], name)
		}
	case "linux": // builds differ in the folder's case
		if lower := filepath.Join(m.configDir(), "claude", name); !exists(usual) && exists(lower) {
			return lower
		}
	}
	return usual
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
