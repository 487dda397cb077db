package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// WriteOptions say what [Write] may do.
type WriteOptions struct {
	// Extensions are those that fit the format, such as ".csv". One is required.
	Extensions []string
	// Overwrite lets a file be replaced. Errors call it overwrite.
	Overwrite bool
	// MakeFolders makes the folders that the path lacks.
	MakeFolders bool
}

// Write gives a file what fill writes, whole or not at all, and returns its
// absolute path. On stdio it refuses a dot-file, a dot-folder below the allowed
// one, the data folder, and an extension that does not fit. Every refusal comes
// before fill is called.
func Write(ctx context.Context, path string, opts WriteOptions, fill func(io.Writer) error) (string, error) {
	found, err := locateForWriting(ctx, path)
	if err != nil {
		return "", err
	}
	fits := func(extension string) bool { return strings.EqualFold(extension, filepath.Ext(found.target)) }
	// The person at the command line names files as they like, short of the store's own.
	if !slices.ContainsFunc(opts.Extensions, fits) && (!found.policy.Any || isInside(found.target, found.policy.DataDir)) {
		return "", engine.InvalidArguments.Errorf("cannot write %s: the extension does not fit the format; end the name with %s", found.path, strings.Join(opts.Extensions, " or "))
	}
	at, err := found.openParent(opts.MakeFolders)
	if err != nil {
		return "", err
	}
	defer at.root.Close()
	free := func() error {
		switch info, err := at.root.Lstat(at.name); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return cannotWrite(at.path, err)
		case !info.Mode().IsRegular():
			return engine.InvalidArguments.Errorf("%s exists and is not a regular file; choose another path", at.path)
		case !opts.Overwrite:
			return existsError{at.path}
		}
		return nil
	}
	if err := free(); err != nil {
		return "", err
	}
	return at.path, at.replace(0o666, func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		return free() // a slow fill gave others time
	})
}

// existsError matches [fs.ErrExist].
type existsError struct{ path string }

func (e existsError) Error() string {
	return e.path + " exists; choose another path, or pass overwrite: true"
}

func (existsError) Unwrap() []error { return []error{fs.ErrExist, engine.InvalidArguments} }

// DirOptions say what [WriteDir] may do.
type DirOptions struct {
	// Overwrite lets an earlier folder of the same format be replaced.
	Overwrite bool
	// Owns reports whether the format has a file of that name, which is relative
	// and has slashes. A folder that holds any other file is never replaced.
	Owns func(name string) bool
}

// WriteDir makes a folder of what fill writes under root, whole or not at all,
// and returns its absolute path. It refuses what [Write] refuses.
func WriteDir(ctx context.Context, path string, opts DirOptions, fill func(root *os.Root) error) (string, error) {
	found, err := locateForWriting(ctx, path)
	if err != nil {
		return "", err
	}
	if found.target == found.folder || isInside(found.policy.DataDir, found.target) {
		return "", engine.InvalidArguments.Errorf("cannot replace %s, which the server uses; name a new folder inside it", found.path)
	}
	at, err := found.openParent(false)
	if err != nil {
		return "", err
	}
	defer at.root.Close()
	if err := at.replaceable(opts); err != nil {
		return "", err
	}
	staged, old := at.sibling(), at.sibling()
	defer func() { _ = at.root.RemoveAll(staged) }() // it is gone if all went well
	if err := at.fillFolder(staged, fill); err != nil {
		return "", err
	}
	if err := at.replaceable(opts); err != nil {
		return "", err
	}
	if err := at.root.Rename(at.name, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", untouched(at.path, err)
	}
	if err := at.root.Rename(staged, at.name); err != nil {
		_ = at.root.Rename(old, at.name) // there may have been none
		return "", untouched(at.path, err)
	}
	at.syncFolder()
	_ = at.root.RemoveAll(old) // the new folder is in place whatever becomes of the old
	return at.path, nil
}

func (p place) fillFolder(name string, fill func(*os.Root) error) error {
	if err := p.root.Mkdir(name, 0o777); err != nil {
		return cannotWrite(p.path, err)
	}
	root, err := p.root.OpenRoot(name)
	if err != nil {
		return cannotWrite(p.path, err)
	}
	defer root.Close()
	if err := fill(root); err != nil {
		return err
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := root.OpenFile(name, os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if err != nil {
			return untouched(p.path, err)
		}
		return nil
	})
}

func (p place) replaceable(opts DirOptions) error {
	top := filepath.ToSlash(p.name)
	return fs.WalkDir(p.root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
		inner := strings.TrimPrefix(name, top+"/")
		switch {
		case name == top && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return cannotWrite(p.path, err)
		case entry.IsDir(), entry.Name() == ".DS_Store": // macOS leaves one in every folder that is looked at
			return nil
		case name == top:
			return engine.InvalidArguments.Errorf("%s exists and is not a folder; choose another path", p.path)
		case opts.Owns == nil || !opts.Owns(inner):
			return engine.InvalidArguments.Errorf("%s holds %s, which would be lost; choose another path, or move that file away", p.path, inner)
		case !opts.Overwrite:
			return existsError{p.path}
		}
		return nil
	})
}

func locateForWriting(ctx context.Context, path string) (located, error) {
	found, err := locate(ctx, path)
	if err != nil || found.policy.Any {
		return found, err
	}
	if isInside(found.target, found.policy.DataDir) {
		return located{}, engine.InvalidArguments.Errorf("cannot write %s: it is in the server's data folder; choose a path outside %s", found.path, found.policy.DataDir)
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(found.target, found.folder), string(filepath.Separator)) {
		if strings.HasPrefix(part, ".") {
			return located{}, engine.InvalidArguments.Errorf("cannot write %s: %s starts with a dot, as programs' settings do; choose a path without one", found.path, part)
		}
	}
	return found, nil
}

// openParent opens a place whose folder exists.
func (l located) openParent(makeFolders bool) (place, error) {
	at, err := l.open()
	if err != nil {
		return place{}, cannotWrite(l.path, err)
	}
	if makeFolders {
		err = at.root.MkdirAll(filepath.Dir(at.name), 0o777)
	} else if _, err = at.root.Stat(filepath.Dir(at.name)); errors.Is(err, fs.ErrNotExist) {
		err = engine.InvalidArguments.Errorf("the folder %s does not exist", filepath.Dir(l.path))
	}
	if err != nil {
		at.root.Close()
		return place{}, cannotWrite(l.path, err)
	}
	return at, nil
}

// isInside reports whether a path is a folder or lies below it, however either is spelt.
func isInside(path, folder string) bool {
	path, _ = followLinks(path) // "" lies nowhere
	folder, err := followLinks(folder)
	if err != nil || path == "" {
		return false
	}
	info, err := os.Stat(folder)
	if err != nil {
		return holds(strings.ToLower(folder), strings.ToLower(path)) // not made yet, perhaps where case is ignored
	}
	for ; ; path = filepath.Dir(path) {
		if other, err := os.Stat(path); err == nil && os.SameFile(info, other) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}
