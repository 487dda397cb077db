package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// stdioPaths returns the folders that a model may name files in.
func (a *app) stdioPaths() (*engine.Paths, error) {
	folders, err := a.allowedFolders()
	if err != nil {
		return nil, err
	}
	// Clients start servers wherever they like, and the home folder holds everything.
	if working, err := os.Getwd(); err == nil && !a.holdsHome(working) {
		folders = slices.Insert(slices.DeleteFunc(folders, func(folder string) bool { return folder == working }), 0, working)
	}
	return &engine.Paths{Folders: folders}, nil
}

// allowedFolders returns those of --allow-dir, in full.
func (a *app) allowedFolders() ([]string, error) {
	given := a.allowDirs
	if slices.Contains(a.fromEnvironment, "allow-dir") {
		given = filepath.SplitList(given[0])
	}
	var folders []string
	for _, name := range given {
		if name == "" {
			continue
		}
		folder, err := a.absolute(name)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(folder); errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
			return nil, usagef("--allow-dir: %s is not a folder; make it, or name another", folder)
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// holdsHome reports whether a folder is the home folder, one above it, or the root.
func (a *app) holdsHome(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil || folder == filepath.Dir(folder) {
		return true
	}
	home, _ := a.home() // without one, only the root is left out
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

// absolute completes a path from a flag. A client passes "~" on as it stands: no shell has expanded it.
func (a *app) absolute(path string) (string, error) {
	rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/")
	if !inHome {
		return filepath.Abs(path)
	}
	home, err := a.home()
	return filepath.Join(home, rest), err
}
