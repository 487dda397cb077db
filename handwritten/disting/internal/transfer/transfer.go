// Package transfer copies files between a module's SD card and the computer.
// Every local path goes through [files], and so obeys the allowed folders.
package transfer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// homes are the card's formats, and the folder that each belongs in or below.
var homes = map[string]string{
	".json": card.Presets, ".lua": card.Scripts, ".o": card.Plugins, ".3pot": card.ThreePot,
	".syx": card.FMBanks, ".scl": card.Scales, ".kbm": card.KeyboardMaps,
	".wav": card.Samples, ".mid": card.MIDI, ".midi": card.MIDI, ".txt": "",
}

// otherFormat is the extension of a copy of any other file.
const otherFormat = ".bin"

var errForeign = errors.New("is not in one of the module's formats")

// Job is one transfer, and what it has done.
type Job struct {
	*editor.Editor
	Overwrite bool
	// MaxFiles and MaxBytes limit what it looks at, and what it sends.
	MaxFiles, MaxBytes int

	// Copied are the card's paths of the files that were transferred, which had Bytes in all.
	Copied           []string
	Bytes, Unchanged int
	// Plugins are the algorithms that the files brought.
	Plugins []sysex.Algorithm
}

func (j *Job) copied(name string, size int) { j.Copied, j.Bytes = append(j.Copied, name), j.Bytes+size }

func (j *Job) checkTotal(count int, bytes int64) error {
	if count > j.MaxFiles || bytes > int64(j.MaxBytes) {
		return fmt.Errorf("that is over the limit of %d files or %d bytes for one call; take less at a time, or use a card reader", j.MaxFiles, j.MaxBytes)
	}
	return nil
}

func (j *Job) meter(wanted []card.File) (*card.Meter, error) {
	var total int64
	for _, file := range wanted {
		if err := card.CheckSize(file.Path, file.Size); err != nil {
			return nil, err
		}
		total += file.Size
	}
	return &card.Meter{Total: int(total)}, j.checkTotal(len(wanted), total)
}

// extensions are those that a copy of a file may have. No other format may be written on stdio, since a card can hold anything.
func extensions(name string) []string {
	extension := strings.ToLower(path.Ext(name))
	if _, known := homes[extension]; known {
		return []string{extension}
	}
	return []string{otherFormat}
}

// save dates the copy as the card does, which is how a later backup knows it.
func (j *Job) save(ctx context.Context, file card.File, local string, meter *card.Meter) (string, error) {
	options := files.WriteOptions{Extensions: extensions(file.Name), Overwrite: j.Overwrite, MakeFolders: true}
	allowed := false
	written, err := files.Write(ctx, local, options, func(w io.Writer) error {
		allowed = true
		data, err := j.Card().Read(ctx, file, meter)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	if !allowed && !strings.EqualFold(options.Extensions[0], filepath.Ext(local)) && options.Extensions[0] == otherFormat {
		return "", fmt.Errorf("%s %w: %w", file.Path, errForeign, err)
	} else if err == nil {
		_ = os.Chtimes(written, time.Time{}, localTime(file)) // Without it, the next backup compares the content.
		j.copied(file.Path, int(file.Size))
	}
	return written, err
}

func localTime(file card.File) time.Time {
	t := file.Modified
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.Local)
}

// Download copies one file to a path, or into a folder, and returns where it went.
func (j *Job) Download(ctx context.Context, name, local string) (string, error) {
	file, err := j.Card().Stat(ctx, name)
	if err != nil {
		return "", err
	} else if file.Folder {
		return "", fmt.Errorf(`%s is a folder; the action "backup" copies one`, file.Path)
	}
	if dir, err := files.OpenDir(ctx, local); err == nil || os.IsPathSeparator(local[len(local)-1]) {
		if local = filepath.Join(local, file.Name); dir != nil {
			defer dir.Close()
		}
	}
	return j.save(ctx, file, local, &card.Meter{Total: int(file.Size)})
}

// Upload copies one file to a path, or into a folder. With no path, it goes where its format belongs.
func (j *Job) Upload(ctx context.Context, local, name string) (string, error) {
	data, err := files.Read(ctx, local, sysex.MaxFileBytes)
	if errors.Is(err, files.ErrIsFolder) {
		return "", fmt.Errorf(`%w; the action "restore" uploads one`, err)
	} else if err != nil {
		return "", err
	}
	if name == "" {
		// Samples and songs go in a folder of the user's choice.
		if name = home(filepath.Base(local)) + "/"; name == "/" || name == card.Samples+"/" || name == card.MIDI+"/" {
			return "", fmt.Errorf("/path: say where %s goes, such as %s/Drums/ or %s/", filepath.Base(local), card.Samples, card.Wavetables)
		}
	}
	target, err := card.Clean(name)
	if err != nil {
		return "", err
	}
	there, found, err := j.Card().Find(ctx, target)
	if err == nil && (strings.HasSuffix(name, "/") || there.Folder || !found && path.Ext(target) == "" && filepath.Ext(local) != "") {
		if target, err = card.Clean(path.Join(target, filepath.Base(local))); err == nil {
			there, found, err = j.Card().Find(ctx, target)
		}
	}
	if err != nil {
		return "", err
	} else if found && !j.Overwrite {
		return "", card.Taken(there.Path)
	}
	return target, j.send(ctx, []card.Upload{{Path: target, Data: data}})
}

func (j *Job) send(ctx context.Context, uploads []card.Upload) (err error) {
	meter := &card.Meter{}
	for _, u := range uploads {
		meter.Total += len(u.Data)
	}
	if err := j.Card().Write(ctx, uploads, meter); err != nil {
		return err
	}
	for _, u := range uploads {
		j.copied(u.Path, len(u.Data))
	}
	if j.Plugins, err = j.Adopt(ctx, j.Copied, true); err != nil {
		return fmt.Errorf("the files are on the card, but not in use yet: %w", err)
	}
	return nil
}

// Backup copies what a folder holds into a local one, and deletes nothing there. It stops before the first write if a file is in the way.
func (j *Job) Backup(ctx context.Context, folder, local string) error {
	if top, err := j.Card().Stat(ctx, folder); err != nil {
		return err
	} else if !top.Folder {
		return fmt.Errorf(`%s is a file. To pack it with what it names, end local_path with %s; the action "download" copies it alone`, top.Path, packExtension)
	}
	all, err := j.Card().Walk(ctx, folder, j.MaxFiles)
	if err != nil {
		return err
	}
	target := func(file card.File) string { return filepath.Join(local, filepath.FromSlash(file.Path[len(folder):])) }
	var wanted []card.File
	var foreign, differing []string
	for _, file := range all {
		switch same, err := j.hasCopy(ctx, file, target(file)); {
		case errors.Is(err, fs.ErrNotExist):
			wanted = append(wanted, file)
		case err != nil:
			return err
		case same:
			j.Unchanged++
		default:
			wanted, differing = append(wanted, file), append(differing, target(file))
		}
	}
	if err := j.mayReplace(differing); err != nil {
		return err
	}
	meter, err := j.meter(wanted)
	for i := 0; i < len(wanted) && err == nil; i++ {
		if _, err = j.save(ctx, wanted[i], target(wanted[i]), meter); errors.Is(err, errForeign) {
			foreign, err = append(foreign, wanted[i].Path), nil
		} else if err != nil {
			err = fmt.Errorf("%d of %d files were copied, and another backup goes on from there: %w", len(j.Copied), len(wanted), err)
		}
	}
	if len(foreign) > 0 {
		j.Warn("Left out, since a server writes only the module's own formats (tenon call copies any, and so does a .zip): %s.", editor.List(foreign))
	}
	return err
}

func (j *Job) mayReplace(differing []string) error {
	if len(differing) == 0 || j.Overwrite {
		return nil
	}
	return fmt.Errorf("nothing was copied, because these exist and differ: %s. Give overwrite: true to replace them", editor.List(differing))
}

// hasCopy goes by size and time if it can. A module has no clock of its own, so a date from before it was made says nothing.
func (j *Job) hasCopy(ctx context.Context, file card.File, local string) (bool, error) {
	const firstYear = 2024
	copied, err := files.Open(ctx, local)
	if err != nil {
		return false, err
	}
	defer copied.Close()
	info, err := copied.Stat()
	if err != nil || info.Size() != file.Size {
		return false, err
	} else if info.ModTime().Equal(localTime(file)) && file.Modified.Year() >= firstYear {
		return true, nil
	}
	theirs, err := j.Card().Read(ctx, file, nil)
	if err != nil {
		return false, err
	}
	ours, err := io.ReadAll(io.LimitReader(copied, file.Size+1))
	return bytes.Equal(ours, theirs), err
}

// Restore copies what a local folder holds into a folder of the card, and deletes nothing there.
// With no folder, a copy of a card goes to the top, and presets to their folder. It returns the folder.
func (j *Job) Restore(ctx context.Context, local, folder string) (string, error) {
	dir, err := files.OpenDir(ctx, local)
	if err != nil {
		if file, notFile := files.Open(ctx, local); notFile == nil {
			_ = file.Close()
			err = fmt.Errorf(`%w; the action "upload" copies one file`, err)
		}
		return "", err
	}
	defer dir.Close()
	return j.restore(ctx, dir, local, folder)
}

func (j *Job) restore(ctx context.Context, from fs.FS, local, given string) (folder string, err error) {
	if folder = cmp.Or(given, card.Presets); given == "" && isCard(from) {
		folder = "/"
	}
	all, err := j.gather(from, folder)
	if err == nil && given == "" && folder == card.Presets {
		err = checkPresets(all)
	}
	if err != nil {
		return "", fmt.Errorf("nothing was copied from %s: %w", local, err)
	} else if len(all) == 0 {
		return "", fmt.Errorf("%s holds no files", local)
	}
	return folder, j.sendChanged(ctx, all)
}

// sendChanged stops before the first write if a file is in the way.
func (j *Job) sendChanged(ctx context.Context, all []card.Upload) error {
	var wanted []card.Upload
	var differing []string
	listings := card.Listings{}
	for _, u := range all {
		there, found, err := listings.Find(ctx, j.Card(), u.Path)
		var data []byte
		if found && (there.Folder || there.Size == int64(len(u.Data))) {
			if data, err = j.Card().Read(ctx, there, nil); err == nil && bytes.Equal(data, u.Data) {
				j.Unchanged++
				continue
			}
		}
		if err != nil {
			return err
		} else if wanted = append(wanted, u); found {
			differing = append(differing, there.Path)
		}
	}
	if err := j.mayReplace(differing); err != nil {
		return err
	}
	return j.send(ctx, wanted)
}

// gather reads every file that is not hidden, with the path that it will have on the card.
func (j *Job) gather(from fs.FS, folder string) (uploads []card.Upload, err error) {
	var total int64
	seen := map[string]bool{}
	err = fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if isLitter(entry.Name()) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		target, err := card.Clean(folder + "/" + name)
		if err != nil {
			return err
		} else if seen[strings.ToLower(target)] {
			return fmt.Errorf("two names differ only in case, and would both be %s", target)
		}
		if seen[strings.ToLower(target)] = true; entry.IsDir() {
			return j.checkTotal(len(seen), total)
		}
		file, err := from.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		} else if err := card.CheckSize(name, info.Size()); err != nil {
			return err
		}
		total += info.Size()
		if err := j.checkTotal(len(seen), total); err != nil {
			return err
		}
		var data bytes.Buffer
		data.Grow(int(max(info.Size(), 0)) + bytes.MinRead)
		if n, err := data.ReadFrom(io.LimitReader(file, info.Size()+1)); err != nil || n != info.Size() {
			return errors.Join(fmt.Errorf("cannot read %s whole", name), err)
		}
		uploads = append(uploads, card.Upload{Path: target, Data: data.Bytes()})
		return nil
	})
	return uploads, err
}
