package install

import (
	"cmp"
	"os"
	"path/filepath"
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
}

// Machine is what decides where a user's settings are.
type Machine struct {
	OS     string
	Home   string
	Getenv func(name string) string
}

// Clients returns the clients that a server can be added to.
func Clients() []Client {
	return []Client{
		{Name: "claude-desktop", key: "mcpServers", UserFile: claudeDesktopFile},
		{Name: "claude-code", key: "mcpServers", ProjectFile: ".mcp.json", UserFile: func(m Machine) string {
			return filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")
		}},
		{Name: "cursor", key: "mcpServers", ProjectFile: ".cursor/mcp.json", UserFile: func(m Machine) string {
			return filepath.Join(m.Home, ".cursor", "mcp.json")
		}},
		{Name: "vscode", key: "servers", typed: true, ProjectFile: ".vscode/mcp.json", UserFile: func(m Machine) string {
			return filepath.Join(m.configDir(), "Code", "User", "mcp.json")
		}},
		{Name: "codex", key: "mcp_servers", ProjectFile: ".codex/config.toml", UserFile: func(m Machine) string {
			return filepath.Join(cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml")
		}},
		{Name: "gemini", key: "mcpServers", ProjectFile: ".gemini/settings.json", UserFile: func(m Machine) string {
			return filepath.Join(m.Home, ".gemini", "settings.json")
		}},
	}
}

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
