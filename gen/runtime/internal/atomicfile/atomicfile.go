// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives path what fill writes. A file that exists keeps its permissions
// and owner, and a symbolic link its target. A path that cannot be written fails
// before fill is called, and fill's own error is returned as it is.
func Write(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	target := follow(path)
	info, err := os.Stat(target)
	if err == nil && !info.Mode().IsRegular() {
		return writeInPlace(path, fill)
	}
	if err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 { // a rename would not notice
		return describe(path, errors.New("it is read-only"))
	}
	temp, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return describe(path, err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if info != nil {
		keepOwner(temp, info)
	}
	buffered := bufio.NewWriterSize(temp, 64<<10)
	if err := fill(buffered); err != nil {
		// The buffer remembers a failed write, which is then the cause.
		if cause := buffered.Flush(); cause != nil && errors.Is(err, cause) {
			return untouched(path, cause)
		}
		return err
	}
	for _, step := range []func() error{
		buffered.Flush, func() error { return temp.Chmod(mode) }, temp.Sync, temp.Close,
		func() error { return os.Rename(temp.Name(), target) },
	} {
		if err := step(); err != nil {
			return untouched(path, err)
		}
	}
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_ = dir.Sync() // Windows cannot, and need not
		dir.Close()
	}
	return nil
}

// follow resolves links, even one whose target does not exist yet.
func follow(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	link, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if filepath.IsAbs(link) {
		return link
	}
	return filepath.Join(filepath.Dir(path), link)
}

// writeInPlace serves devices and pipes, which a rename would destroy.
func writeInPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return describe(path, err)
	}
	return errors.Join(fill(file), file.Close())
}

func untouched(path string, err error) error {
	return fmt.Errorf("%w; nothing there was changed", describe(path, err))
}

// describe names the caller's path, not the temporary file's.
func describe(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
