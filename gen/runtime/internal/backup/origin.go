package backup

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Origin is whose backup a file is.
type Origin int

// The origins. A backup that does not name its store is of an Unnamed one.
const (
	NoBackup Origin = iota
	ThisStore
	AnotherStore
	Unnamed
)

// OriginOf tells whose backup the file at path is.
func OriginOf(ctx context.Context, e *engine.Engine, dataDir, path string) (Origin, error) {
	found, ok := manifestAt(path)
	switch {
	case !ok:
		return NoBackup, nil
	case found.Server != e.Catalog.Name:
		return AnotherStore, nil
	case found.Store == "":
		return Unnamed, nil
	}
	names, err := storeNames(ctx, e, dataDir)
	if slices.Contains(names, found.Store) {
		return ThisStore, nil
	}
	return AnotherStore, err
}

func manifestAt(path string) (manifest, bool) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return manifest{}, false
	}
	defer archive.Close()
	found, err := readManifest(&archive.Reader)
	return found, err == nil
}

// storeNames returns the names of the first module that has any.
func storeNames(ctx context.Context, e *engine.Engine, dataDir string) ([]string, error) {
	for _, module := range e.Modules {
		if module.Identity == nil {
			continue
		}
		if names, err := module.Identity(ctx); len(names) > 0 || err != nil {
			return names, err
		}
	}
	place := sha256.Sum256([]byte(dataDir))
	return []string{hex.EncodeToString(place[:16])}, nil
}
