package schedule

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
)

// localPath makes a path absolute, if the caller is on this machine.
func localPath(ctx context.Context, path, instead string) (string, error) {
	if !runtime.LocalPaths(ctx) {
		return "", fmt.Errorf("path is refused here: it works on stdio and the command line only; %s", instead)
	}
	if rest, atHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); atHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	return filepath.Abs(path)
}

func readFile(ctx context.Context, path string) ([]byte, error) {
	path, err := localPath(ctx, path, "pass the file's text as content")
	if err != nil {
		return nil, err
	}
	// Opening a pipe or a device could wait for ever, or eat the protocol's own input.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > gen.LimitImportBytes:
		return nil, fmt.Errorf("%s has %d bytes, over the limit of %d; export a part of the project", path, info.Size(), gen.LimitImportBytes)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, gen.LimitImportBytes))
}

// writeFile returns the absolute path. A failure leaves no partial file, and an old one as it was.
func writeFile(ctx context.Context, path, content string, overwrite bool) (string, error) {
	path, err := localPath(ctx, path, "leave it out to get the file's text as content")
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case err == nil:
		return path, fill(file, content)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", filepath.Dir(path))
	case !errors.Is(err, fs.ErrExist):
		return "", err
	}
	switch info, err := os.Lstat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s exists and is not a regular file; choose another path", path)
	case !overwrite:
		return "", fmt.Errorf("%s exists; choose another path, or pass overwrite: true", path)
	default:
		return path, replace(path, content, info.Mode().Perm())
	}
}

func replace(path, content string, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".tenon-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := fill(file, content); err != nil {
		return err
	}
	if err := os.Chmod(file.Name(), mode); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// fill writes and closes a new file, and removes it if that fails.
func fill(file *os.File, content string) error {
	_, err := file.WriteString(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name()) // The first error is the one to tell.
	}
	return err
}
