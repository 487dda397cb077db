package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// ErrIsFolder is in the error of a call that wanted a file and found a folder.
var ErrIsFolder = engine.InvalidArguments.Errorf("it is a folder")

// Open opens a regular file for reading.
func Open(ctx context.Context, path string) (*os.File, error) {
	at, dataDir, err := openForReading(ctx, path)
	if err != nil {
		return nil, err
	}
	defer at.root.Close()
	if info, err := at.root.Stat(at.name); err == nil && info.IsDir() {
		return nil, cannotRead(at.path, ErrIsFolder)
	}
	file, err := openPlain(at.root, at.name, dataDir)
	if err != nil {
		return nil, cannotRead(at.path, err)
	}
	return file, nil
}

// Read returns the content of a regular file of at most limit bytes.
func Read(ctx context.Context, path string, limit int64) ([]byte, error) {
	file, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), limit)) + 1 + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, cannotRead(path, err)
	}
	if int64(data.Len()) > limit {
		return nil, engine.InvalidArguments.Errorf("%s is over the limit of %s; split it into smaller files", path, humanize.IBytes(uint64(limit)))
	}
	return data.Bytes(), nil
}

// Dir is a folder that is open for reading. It opens only regular files and
// folders, and follows no link out of itself.
type Dir struct {
	root    *os.Root
	dataDir string
}

// OpenDir opens a folder for reading.
func OpenDir(ctx context.Context, path string) (*Dir, error) {
	at, dataDir, err := openForReading(ctx, path)
	if err != nil {
		return nil, err
	}
	defer at.root.Close()
	if info, err := at.root.Stat(at.name); err == nil && !info.IsDir() {
		return nil, cannotRead(at.path, engine.InvalidArguments.Errorf("it is not a folder"))
	}
	root, err := at.root.OpenRoot(at.name)
	if err != nil {
		return nil, cannotRead(at.path, err)
	}
	return &Dir{root, dataDir}, nil
}

// Open makes a Dir an [fs.FS].
func (d *Dir) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := openPlain(d.root, name, d.dataDir)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: cause(err)}
	}
	return file, nil
}

// Close releases the folder. Files that were opened stay open.
func (d *Dir) Close() error { return d.root.Close() }

func openForReading(ctx context.Context, path string) (at place, dataDir string, err error) {
	found, err := locate(ctx, path)
	if err != nil {
		return place{}, "", err
	}
	if at, err = found.open(); err != nil {
		return place{}, "", cannotRead(found.path, err)
	}
	return at, found.policy.DataDir, nil
}

// openPlain refuses pipes and devices, which could wait for ever or eat the protocol's own input.
func openPlain(root *os.Root, name, dataDir string) (*os.File, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, engine.InvalidArguments.Errorf("it is not a regular file")
	}
	// Closing a database's file would drop the locks that this process holds on it.
	databases, _ := fs.Glob(os.DirFS(dataDir), "*.db*") // the pattern is valid
	for _, database := range databases {
		if other, err := os.Stat(filepath.Join(dataDir, database)); err == nil && os.SameFile(info, other) {
			return nil, engine.InvalidArguments.Errorf("it is the server's own database")
		}
	}
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func cannotRead(path string, err error) error {
	err = fmt.Errorf("cannot read %s: %w", path, cause(err))
	if errors.Is(err, fs.ErrNotExist) {
		return engine.NotFound.Wrap(err)
	}
	return err
}
