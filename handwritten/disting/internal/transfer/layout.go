package transfer

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
)

// topFolders are those by which a copy of a whole card is known.
var topFolders = []string{card.Presets, card.Samples, card.Wavetables, path.Dir(card.Scripts)}

// isLitter reports a name that an operating system adds to folders and zip files.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}

func topEntries(from fs.FS) []fs.DirEntry {
	entries, _ := fs.ReadDir(from, ".") // Reading the files reports it.
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isLitter(entry.Name()) })
}

// isCard reports whether a folder is laid out as a card is, rather than as its folder of presets.
func isCard(from fs.FS) (found bool) {
	for _, entry := range topEntries(from) {
		if !entry.IsDir() && home(entry.Name()) == card.Presets {
			return false
		}
		found = found || entry.IsDir() && slices.Contains(topFolders, "/"+strings.ToLower(entry.Name()))
	}
	return found
}

// unwrap steps into the one folder that zipping a copy of a card puts around it.
func unwrap(from fs.FS) fs.FS {
	if entries := topEntries(from); len(entries) == 1 && !isCard(from) {
		if inner, err := fs.Sub(from, entries[0].Name()); err == nil && isCard(inner) {
			return inner
		}
	}
	return from
}

// checkPresets keeps a folder of samples or scripts from going to the folder of presets by default.
func checkPresets(uploads []card.Upload) error {
	for _, u := range uploads {
		if place := home(u.Path); place != "" && place != card.Presets {
			return fmt.Errorf("%s is not a preset; give path, the card's folder for these files, such as %s", path.Base(u.Path), place)
		}
	}
	return nil
}

// home is the folder in or below which a module looks for such a file, or empty.
func home(name string) string { return homes[strings.ToLower(path.Ext(name))] }
