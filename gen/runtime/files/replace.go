package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace gives one of the program's own files what fill writes, whole or not at
// all. A path from a caller goes to [Write] instead.
//
// A file that exists keeps its permissions and owner, and a symbolic link its
// target. A path that cannot be written fails before fill is called, and fill's
// own error is returned as it is.
func Replace(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeInPlace(path, fill)
	}
	target, err := followLinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	file, err := openIn(filepath.Dir(target), target, path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer file.root.Close()
	return file.replace(mode, fill)
}

func (p place) replace(mode fs.FileMode, fill func(io.Writer) error) error {
	old, err := p.root.Stat(p.name)
	if err == nil && old.Mode()&0o200 == 0 { // a rename would not notice
		return cannotWrite(p.path, errors.New("it is read-only"))
	}
	if old != nil {
		mode = old.Mode().Perm()
	}
	staged := p.sibling()
	temp, err := p.root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return cannotWrite(p.path, err)
	}
	defer func() { _ = p.root.Remove(staged) }() // it is gone if all went well
	defer temp.Close()
	if old != nil {
		keepOwner(temp, old)
		_ = temp.Chmod(mode) // undoes the umask, where the file system has permissions
	}
	buffered := bufio.NewWriterSize(temp, 64<<10)
	if err := fill(buffered); err != nil {
		// The buffer remembers a failed write, which is then the cause.
		if cause := buffered.Flush(); cause != nil && errors.Is(err, cause) {
			return untouched(p.path, cause)
		}
		return err
	}
	for _, step := range []func() error{buffered.Flush, temp.Sync, temp.Close, func() error { return p.root.Rename(staged, p.name) }} {
		if err := step(); err != nil {
			return untouched(p.path, err)
		}
	}
	p.syncFolder()
	return nil
}

// sibling returns an unused, hidden name in the same folder.
func (p place) sibling() string {
	return filepath.Join(filepath.Dir(p.name), ".staged-"+rand.Text())
}

func (p place) syncFolder() {
	if folder, err := p.root.Open(filepath.Dir(p.name)); err == nil {
		_ = folder.Sync() // Windows cannot, and need not
		folder.Close()
	}
}

// writeInPlace serves devices and pipes, which a rename would destroy.
func writeInPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(fill(file), file.Close())
}

func untouched(path string, err error) error {
	return fmt.Errorf("%w; nothing there was changed", cannotWrite(path, err))
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}

// cause drops the names in an error, which may be a temporary file's or a link's target's.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
