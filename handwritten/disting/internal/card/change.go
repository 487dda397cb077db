package card

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// While a file is replaced, the new one and the old one have these after its name.
const (
	newSuffix = ".tenon-new"
	oldSuffix = ".tenon-old"
)

// Upload is a file to write.
type Upload struct {
	Path string
	Data []byte
}

// Listings remembers the folders that have been listed. One that does not exist is empty.
type Listings map[string][]File

// Find is [Card.Find] for many files, and lists each folder once.
func (l Listings) Find(ctx context.Context, c *Card, name string) (file File, found bool, err error) {
	folder := strings.ToLower(path.Dir(name))
	if _, known := l[folder]; !known {
		files, err := c.List(ctx, path.Dir(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return file, false, err
		}
		l[folder] = files
	}
	file, found = Lookup(l[folder], path.Base(name))
	return file, found, nil
}

// Write makes or replaces files, and the folders that they need. It sends them all
// before it replaces any, so a transfer that fails or is cancelled changes no file.
func (c *Card) Write(ctx context.Context, uploads []Upload, meter *Meter) error {
	staged := 0
	err := func() error {
		made := map[string]bool{}
		for _, u := range uploads {
			if folder := path.Dir(u.Path); !made[folder] {
				if _, err := c.MakeFolder(ctx, folder); err != nil {
					return err
				}
				made[folder] = true
			}
			staged++
			if err := c.stage(ctx, u, meter); err != nil {
				return fmt.Errorf("cannot write %s: %w", u.Path, err)
			}
		}
		return c.confirm(ctx, uploads, newSuffix)
	}()
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		c.discard(ctx, uploads[:staged], err)
		return fmt.Errorf("no file was changed: %w", err)
	}
	listings := Listings{}
	for i, u := range uploads {
		if err := c.replace(ctx, listings, u.Path, func() error { return c.do(ctx, sysex.RenameFile, u.Path+newSuffix, u.Path) }); err != nil {
			c.discard(ctx, uploads[i:], err)
			return fmt.Errorf("%d of %d files were written, then %s failed: %w", i, len(uploads), u.Path, err)
		}
	}
	return c.confirm(ctx, uploads, "")
}

// stage never sends a chunk twice, since a module may append it whatever its offset.
func (c *Card) stage(ctx context.Context, u Upload, meter *Meter) error {
	for at := 0; at == 0 || at < len(u.Data); at += sysex.ChunkBytes {
		chunk := u.Data[at:min(at+sysex.ChunkBytes, len(u.Data))]
		request := sysex.CardRequest{Action: sysex.WriteFile, Path: u.Path + newSuffix, Create: at == 0, Offset: int64(at), Data: chunk}
		if _, err := c.send(ctx, request, nil); err != nil {
			return err
		}
		c.advance(meter, len(chunk), u.Path)
	}
	return nil
}

func (c *Card) confirm(ctx context.Context, uploads []Upload, suffix string) error {
	listings := Listings{}
	for _, u := range uploads {
		if file, found, err := listings.Find(ctx, c, u.Path+suffix); err != nil {
			return err
		} else if !found || file.Size != int64(len(u.Data)) {
			return fmt.Errorf("the module took the %d bytes of %s, but its card lists %d", len(u.Data), u.Path, file.Size)
		}
	}
	return nil
}

// discard deletes staged files while the module answers. The next upload writes over any that stay.
func (c *Card) discard(ctx context.Context, uploads []Upload, cause error) {
	if errors.Is(cause, client.ErrNoReply) {
		return
	}
	for _, u := range slices.Backward(uploads) {
		if err := c.do(ctx, sysex.DeleteFile, u.Path+newSuffix, ""); err != nil && !errors.As(err, new(refusal)) {
			return
		}
	}
}

// Replace has create make a file where one may exist. The old one is set aside first, and comes back if create fails.
func (c *Card) Replace(ctx context.Context, name string, create func() error) error {
	return c.replace(context.WithoutCancel(ctx), Listings{}, name, create)
}

func (c *Card) replace(ctx context.Context, listings Listings, name string, create func() error) error {
	old, exists, err := listings.Find(ctx, c, name)
	switch {
	case err != nil:
		return err
	case !exists:
		return create()
	case old.Folder:
		return fmt.Errorf("%s is a folder, and is never replaced", old.Path)
	}
	// What an interrupted call set aside may be the only copy, so it is not written over.
	aside := old.Path + oldSuffix
	for n := 2; ; n++ {
		if _, taken, _ := listings.Find(ctx, c, aside); !taken {
			break
		}
		aside = fmt.Sprint(old.Path, oldSuffix, n)
	}
	if err = c.do(ctx, sysex.RenameFile, old.Path, aside); errors.As(err, new(refusal)) {
		return err
	} else if err == nil {
		err = create()
	}
	if err == nil {
		_ = c.do(ctx, sysex.DeleteFile, aside, "") // The new file is in place, and a leftover loses nothing.
		return nil
	}
	if c.do(ctx, sysex.RenameFile, aside, old.Path) != nil {
		return fmt.Errorf("%w. The old file is whole, but may now be called %s", err, aside)
	}
	return err
}

// MakeFolder makes a folder and those above it, and reports whether it was missing.
func (c *Card) MakeFolder(ctx context.Context, folder string) (made bool, err error) {
	if file, found, err := c.Find(ctx, folder); found && !file.Folder {
		return false, fmt.Errorf("%s is a file, not a folder", file.Path)
	} else if found || err != nil {
		return false, err
	}
	if _, err := c.MakeFolder(ctx, path.Dir(folder)); err != nil {
		return false, err
	}
	if err := c.do(ctx, sysex.MakeFolder, folder, ""); err != nil {
		return false, fmt.Errorf("cannot make %s: %w", folder, err)
	}
	return true, c.expect(ctx, folder, true)
}

// expect confirms a change by a listing.
func (c *Card) expect(ctx context.Context, name string, exists bool) error {
	_, found, err := c.Find(context.WithoutCancel(ctx), name)
	if err == nil && found != exists {
		return fmt.Errorf("the module acknowledged the change to %s, but its card's listing does not show it", name)
	}
	return err
}

// Delete removes a file or an empty folder.
func (c *Card) Delete(ctx context.Context, file File) error {
	if file.Folder {
		if inside, err := c.List(ctx, file.Path); err != nil {
			return err
		} else if len(inside) > 0 || file.Path == "/" {
			return fmt.Errorf("only an empty folder can be deleted, and %s is not; delete what it holds first", file.Path)
		}
	}
	if err := c.do(ctx, sysex.DeleteFile, file.Path, ""); err != nil {
		return fmt.Errorf("cannot delete %s: %w", file.Path, err)
	}
	return c.expect(ctx, file.Path, false)
}

// Taken is the error for a file that only overwrite may replace.
func Taken(name string) error {
	return fmt.Errorf("%s already exists; choose another path, or give overwrite: true to replace it", name)
}

// Move renames a file or a folder, or puts it in the folder to, and returns its new path.
func (c *Card) Move(ctx context.Context, file File, to string, overwrite bool) (string, error) {
	target, taken, err := c.Find(ctx, to)
	if taken && target.Folder && !strings.EqualFold(file.Path, to) {
		to = path.Join(to, file.Name)
		_, taken, err = c.Find(ctx, to)
	}
	rename := func() error { return c.do(context.WithoutCancel(ctx), sysex.RenameFile, file.Path, to) }
	switch {
	case err != nil:
	case to == file.Path:
		return to, nil
	case strings.EqualFold(file.Path, to): // the file that is in the way is this one
		err = rename()
	case Within(to, file.Path):
		err = errors.New("it would be inside itself")
	case taken && !overwrite:
		err = Taken(to)
	default:
		if _, err = c.MakeFolder(ctx, path.Dir(to)); err == nil {
			err = c.Replace(ctx, to, rename)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot move %s: %w", file.Path, err)
	}
	return to, c.expect(ctx, to, true)
}
