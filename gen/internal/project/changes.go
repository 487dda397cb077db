package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tenon/tenon/gen/internal/emit"
)

// Changes are files to write and to remove, by slash-separated path within a folder.
type Changes struct {
	Write  emit.Files
	Remove []string
	// Unlisted names the toolset folders that were passed over.
	Unlisted []string
	dir      string
}

// NewChanges returns no changes to dir.
func NewChanges(dir string) *Changes { return &Changes{Write: emit.Files{}, dir: dir} }

func (c *Changes) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

// Names lists the files that would change, in order.
func (c *Changes) Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(c.Remove), maps.Keys(c.Write))))
}

// Create adds files that must not exist yet.
func (c *Changes) Create(files emit.Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(c.path(name)); err == nil {
			return fmt.Errorf("%s exists already, and nothing is overwritten; move it away or choose another name", name)
		}
		c.Write[name] = files[name]
	}
	return nil
}

const stagedSuffix = ".tenongen~"

// Apply makes the changes. All that can fail for want of space or permission
// happens before any file is replaced, and is undone if it does.
func (c *Changes) Apply() error {
	var made []string
	for name, content := range c.Write {
		if err := stage(c.path(name), content, &made); err != nil {
			for _, file := range slices.Backward(made) {
				_ = os.Remove(file) // the first error is the one to report
			}
			return fmt.Errorf("nothing was changed: %w", err)
		}
	}
	var errs []error
	for name := range c.Write {
		errs = append(errs, os.Rename(c.path(name)+stagedSuffix, c.path(name)))
	}
	for _, name := range c.Remove {
		errs = append(errs, os.Remove(c.path(name)))
		_ = os.Remove(filepath.Dir(c.path(name))) // succeeds only if the folder is now empty
	}
	return errors.Join(errs...)
}

// stage writes content beside file, and notes every folder and file that it makes.
func stage(file string, content []byte, made *[]string) error {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", file)
	}
	if err := makeFolder(filepath.Dir(file), made); err != nil {
		return err
	}
	*made = append(*made, file+stagedSuffix)
	return os.WriteFile(file+stagedSuffix, content, 0o644)
}

func makeFolder(dir string, made *[]string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeFolder(filepath.Dir(dir), made); err != nil {
		return err
	}
	*made = append(*made, dir)
	return os.Mkdir(dir, 0o755)
}

// Update adds the files whose content would change.
func (c *Changes) Update(files emit.Files) {
	for name, content := range files {
		if old, err := os.ReadFile(c.path(name)); err != nil || string(old) != string(content) {
			c.Write[name] = content
		}
	}
}

// KeepExisting removes from files those of the named ones that exist already, as in a freshly made repository.
func (c *Changes) KeepExisting(files emit.Files, names ...string) {
	for _, name := range names {
		if _, err := os.Lstat(c.path(name)); err == nil {
			delete(files, name)
		}
	}
}
