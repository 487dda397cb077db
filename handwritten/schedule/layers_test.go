package schedule_test

import (
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders under internal. Each may import only those after it.
var layers = []string{"planner", "tracking", "storage", "format", "outline", "request", "htn", "solver", "psplib", "cpm", "check", "model", "calendar"}

func TestImportsRunDownTheLayers(t *testing.T) {
	const module = "github.com/tenon/tenon/"
	layerOf := func(path string) int {
		folder, _, _ := strings.Cut(path, "/")
		return slices.Index(layers, folder)
	}
	checked := 0
	err := filepath.WalkDir("internal", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, err := build.ImportDir(dir, 0)
		if _, isData := errors.AsType[*build.NoGoError](err); isData {
			return nil
		} else if err != nil {
			return err
		}
		checked++
		own := layerOf(strings.TrimPrefix(filepath.ToSlash(dir), "internal/"))
		if own < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		for _, path := range pkg.Imports {
			inner, isInner := strings.CutPrefix(path, module+"handwritten/schedule/internal/")
			switch {
			case isInner && layerOf(inner) < own:
				t.Errorf("%s imports %s, which is above it", dir, inner)
			case strings.HasPrefix(path, module+"gen") && own >= layerOf("htn"):
				t.Errorf("%s imports %s, but from htn down nothing knows of requests", dir, path)
			case path == module+"handwritten/internal/store" && own != layerOf("storage"):
				t.Errorf("%s imports the database, which only storage may", dir)
			}
		}
		return nil
	})
	if err != nil || checked < len(layers) {
		t.Errorf("checked %d packages: %v", checked, err)
	}
}
