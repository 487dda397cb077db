package service

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Environment looks up a variable, and from those finds the user's folders.
type Environment func(name string) string

// Home returns the user's home folder.
func (env Environment) Home() (string, error) {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	if home := env(variable); home != "" {
		return filepath.Abs(home)
	}
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir, nil
	}
	return "", fmt.Errorf("cannot find the home directory: %s is not set", variable)
}

// DataDir returns the given folder, or else the server's usual one. It is absolute, since a client may start the server anywhere.
func (env Environment) DataDir(server, given string) (string, error) {
	if given != "" {
		return env.Absolute(given)
	}
	variable, usual := "XDG_DATA_HOME", ".local/share"
	switch runtime.GOOS {
	case "darwin":
		usual = "Library/Application Support"
	case "windows":
		variable, usual = "LOCALAPPDATA", "AppData/Local"
	}
	if base := env(variable); filepath.IsAbs(base) {
		return filepath.Join(base, server), nil
	}
	home, err := env.Home()
	if err != nil {
		return "", fmt.Errorf("%w; name a data directory in full, with --data or Options.DataDir", err)
	}
	return filepath.Join(home, usual, server), nil
}

// stdioFolders returns those that a model may name files in.
func (env Environment) stdioFolders(allowed []string) ([]string, error) {
	folders, err := env.Folders(allowed)
	if err != nil {
		return nil, err
	}
	// Clients start servers wherever they like, and the home folder holds everything.
	if working, err := os.Getwd(); err == nil && !env.holdsHome(working) {
		folders = slices.Insert(slices.DeleteFunc(folders, func(folder string) bool { return folder == working }), 0, working)
	}
	return folders, nil
}

// Folders returns those of --allow-dir, in full.
func (env Environment) Folders(given []string) ([]string, error) {
	var folders []string
	for _, name := range given {
		if name == "" {
			continue
		}
		folder, err := env.Absolute(name)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(folder); errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
			return nil, SettingError{fmt.Errorf("--allow-dir: %s is not a folder; make it, or name another", folder)}
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// holdsHome reports whether a folder is the home folder, one above it, or the root.
func (env Environment) holdsHome(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil || folder == filepath.Dir(folder) {
		return true
	}
	home, _ := env.Home() // without one, only the root is left out
	resolved, _ := filepath.EvalSymlinks(home)
	for _, above := range []string{home, resolved} {
		for ; filepath.IsAbs(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
			if other, err := os.Stat(above); err == nil && os.SameFile(info, other) {
				return true
			}
		}
	}
	return false
}

// Absolute completes a path from a flag. A client passes "~" on as it stands: no shell has expanded it.
func (env Environment) Absolute(path string) (string, error) {
	rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/")
	if !inHome {
		return filepath.Abs(path)
	}
	home, err := env.Home()
	return filepath.Join(home, rest), err
}
