// Package backup moves all that a server's modules store through one file.
//
// The file is a ZIP archive: backup.json says whose it is, and modules/NAME
// holds what that module wrote, uncompressed.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

const (
	format       = 1
	manifestName = "backup.json"
	modulePrefix = "modules/"
)

type manifest struct {
	Format  int    `json:"format"`
	Server  string `json:"server"`
	Version string `json:"version"`
	// Store is absent from the backups of the first release.
	Store string `json:"store,omitempty"`
}

// Write writes a backup.
func Write(ctx context.Context, e *engine.Engine, dataDir string, w io.Writer) error {
	if !slices.ContainsFunc(e.Modules, func(module engine.Module) bool { return module.Backup != nil }) {
		return errors.New("this server stores nothing")
	}
	names, err := storeNames(ctx, e, dataDir)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	add := func(name string, fill func(context.Context, io.Writer) error) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()})
		if err != nil {
			return err
		}
		return fill(ctx, entry)
	}
	if err := add(manifestName, func(_ context.Context, w io.Writer) error {
		return json.NewEncoder(w).Encode(manifest{format, e.Catalog.Name, e.Catalog.Version, names[0]})
	}); err != nil {
		return err
	}
	for _, module := range e.Modules {
		if module.Backup == nil {
			continue
		}
		if err := add(modulePrefix+module.Name, module.Backup); err != nil {
			return fmt.Errorf("backing up %s: %w", module.Name, err)
		}
	}
	return archive.Close()
}

// WouldBeEmpty reports whether every module that is backed up says that it has stored nothing.
func WouldBeEmpty(ctx context.Context, e *engine.Engine) (bool, error) {
	for _, module := range e.Modules {
		if module.Backup == nil {
			continue
		}
		if module.IsEmpty == nil {
			return false, nil
		}
		if empty, err := module.IsEmpty(ctx); !empty || err != nil {
			return false, err
		}
	}
	return true, nil
}

// Restore reads a backup back. It checks the whole file before it changes anything.
// Unless keep is nil, it replaces what is stored, once keep has saved that.
func Restore(ctx context.Context, e *engine.Engine, r io.ReaderAt, size int64, keep func() error) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return fmt.Errorf("it is not a backup, or it is cut short; make one with '%s backup FILE'", e.Catalog.Name)
	}
	if err := checkManifest(archive, e.Catalog.Name); err != nil {
		return err
	}
	var steps []func(others func() error) error
	for _, file := range archive.File {
		name, isModule := strings.CutPrefix(file.Name, modulePrefix)
		if !isModule || name == "" {
			continue
		}
		index := slices.IndexFunc(e.Modules, func(module engine.Module) bool { return module.Name == name && module.Restore != nil })
		if index < 0 {
			return fmt.Errorf("it holds data of %q, which this version does not have", name)
		}
		if err := read(file, func(r io.Reader) error { _, err := io.Copy(io.Discard, r); return err }); err != nil {
			return fmt.Errorf("it is damaged (%s: %w); use another copy", file.Name, err)
		}
		steps = append(steps, func(others func() error) error {
			return read(file, func(r io.Reader) error { return e.Modules[index].Restore(ctx, r, keep != nil, others) })
		})
	}
	if steps == nil {
		return errors.New("it is damaged: it holds no data")
	}
	if keep != nil {
		if err := keep(); err != nil {
			return err
		}
	}
	return nest(steps)
}

// nest runs each step within the next, so that none commits until all are ready to, and they commit in order.
func nest(steps []func(others func() error) error) error {
	if len(steps) == 0 {
		return nil
	}
	last := len(steps) - 1
	return steps[last](func() error { return nest(steps[:last]) })
}

func readManifest(archive *zip.Reader) (found manifest, err error) {
	file, err := archive.Open(manifestName)
	if err != nil {
		return found, err
	}
	defer file.Close()
	err = json.NewDecoder(io.LimitReader(file, 1<<20)).Decode(&found)
	return found, err
}

func checkManifest(archive *zip.Reader, server string) error {
	found, err := readManifest(archive)
	switch {
	case err != nil:
		return fmt.Errorf("it is not a backup, or it is damaged: %w", err)
	case found.Server != server:
		return fmt.Errorf("it is a backup of %q, not of %s", found.Server, server)
	case found.Format != format:
		return fmt.Errorf("it was made by %s %s in format %d, and this version reads format %d; upgrade first", server, found.Version, found.Format, format)
	}
	return nil
}

func read(file *zip.File, use func(io.Reader) error) error {
	entry, err := file.Open()
	if err != nil {
		return err
	}
	defer entry.Close()
	return use(entry)
}
