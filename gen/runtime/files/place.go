// Package files is how a handler reads and writes a path in a tool's arguments.
//
// Such a path comes from a model, which may have read it in someone else's text.
// On stdio it must lie in an allowed folder: one named by --allow-dir, one of the
// client's roots, or the working folder. The call command takes any path, and
// HTTP none. See [Read], [Write], [OpenDir] and [WriteDir].
//
// To learn the client's roots, any of these may return the error that
// runtime.Ask would, after which the handler is called again from its start. So
// return their errors, and use the path (or call [Abs]) before changing anything.
//
// [Text] turns bytes into text, and [Replace] writes the program's own files.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// ErrRemote refuses every path of a caller who is not on this machine.
var ErrRemote = engine.InvalidArguments.Errorf("a path works on stdio and the command line only, not over HTTP")

// place is a file or folder, reached through a root that no link or rename can lead out of.
type place struct {
	root *os.Root
	name string
	// path is what messages call it.
	path string
}

func openIn(folder, target, path string) (place, error) {
	name, err := filepath.Rel(folder, target)
	if err != nil {
		return place{}, err
	}
	root, err := os.OpenRoot(folder)
	return place{root, name, path}, err
}

// located is a caller's path that may be used.
type located struct {
	policy *engine.Paths
	// path is absolute. The target is where its links lead, and lies in folder.
	path, target, folder string
}

func (l located) open() (place, error) { return openIn(l.folder, l.target, l.path) }

// Abs returns the absolute form of a path, if it lies where the caller may name files.
func Abs(ctx context.Context, path string) (string, error) {
	found, err := locate(ctx, path)
	return found.path, err
}

func locate(ctx context.Context, path string) (located, error) {
	scope := engine.ScopeOf(ctx)
	if scope == nil || scope.Engine.Paths == nil {
		return located{}, ErrRemote
	}
	if path == "" {
		return located{}, engine.InvalidArguments.Errorf("the path is empty")
	}
	policy := scope.Engine.Paths
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); inHome && policy.Home != "" {
		path = filepath.Join(policy.Home, rest)
	}
	if policy.Any {
		return locateAnywhere(policy, path)
	}
	folders := policy.Folders
	found, ok := locateIn(policy, folders, path)
	if !ok && scope.Client().Roots {
		roots, err := clientRoots(scope)
		if err != nil {
			return located{}, err
		}
		folders = slices.Concat(folders, roots)
		found, ok = locateIn(policy, folders, path)
	}
	switch {
	case ok:
		return found, nil
	case len(folders) == 0:
		return located{}, engine.InvalidArguments.Errorf("%s is refused: no folder is allowed; the user can allow one by starting the server with --allow-dir DIR", path)
	}
	return located{}, engine.InvalidArguments.Errorf("%s is outside the allowed folders (%s), or a link leads out of them; use a path in one, or the user can add one by starting the server with --allow-dir DIR",
		path, strings.Join(folders, ", "))
}

func locateAnywhere(policy *engine.Paths, path string) (located, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return located{}, err
	}
	target, err := followLinks(path)
	if err != nil {
		return located{}, fmt.Errorf("%s: %w", path, cause(err))
	}
	folder := filepath.Dir(target)
	for !exists(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return located{policy, path, target, folder}, nil
}

// locateIn finds the innermost folder that holds a path. A relative one starts in the first.
func locateIn(policy *engine.Paths, folders []string, path string) (found located, ok bool) {
	if len(folders) == 0 {
		return located{}, false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folders[0], path)
	}
	found = located{policy: policy, path: filepath.Clean(path)}
	// On Windows, merely looking at \\host\share would sign in to that host.
	onVolume := func(folder string) bool {
		return strings.EqualFold(filepath.VolumeName(folder), filepath.VolumeName(path))
	}
	if !slices.ContainsFunc(folders, onVolume) {
		return located{}, false
	}
	target, err := followLinks(found.path)
	if err != nil {
		return located{}, false
	}
	found.target = target
	for _, folder := range folders {
		if folder, err := filepath.EvalSymlinks(folder); err == nil && holds(folder, target) && len(folder) > len(found.folder) {
			found.folder = folder
		}
	}
	return found, found.folder != ""
}

func holds(folder, path string) bool {
	name, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func clientRoots(scope *engine.Scope) ([]string, error) {
	answers, err := scope.Ask([]engine.InputRequest{{Key: "roots", Request: &mcp.ListRootsParams{}}})
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, root := range answers[0].Roots {
		uri, err := url.Parse(root)
		if err != nil || uri.Scheme != "file" || uri.Host != "" && uri.Host != "localhost" {
			continue
		}
		folder := filepath.FromSlash(uri.Path)
		if !filepath.IsAbs(folder) {
			folder = strings.TrimPrefix(folder, `\`) // file:///C:/plans
		}
		if filepath.IsAbs(folder) {
			folders = append(folders, filepath.Clean(folder))
		}
	}
	return folders, nil
}

// followLinks returns where a path leads, even if nothing is there yet.
func followLinks(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return target, err
	}
	folder, err := followLinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	target = filepath.Join(folder, filepath.Base(path))
	for range maxLinks {
		link, err := os.Readlink(target)
		if err != nil {
			return target, nil //nolint:nilerr // not a link, so the path ends here
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(target), link)
		}
		if folder, err = filepath.EvalSymlinks(filepath.Dir(link)); err != nil {
			return "", err
		}
		target = filepath.Join(folder, filepath.Base(link))
	}
	return "", errors.New("too many links")
}

const maxLinks = 40
