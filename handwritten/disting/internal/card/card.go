// Package card works with the files on a module's SD card.
//
// The protocol has no atomic replace, and no list of error texts. So a [Card]
// learns what exists from listings, confirms every change by one, and replaces
// a file only once the new one is whole.
package card

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// The folders in which a module looks.
const (
	Presets      = "/presets"
	Samples      = "/samples"
	Wavetables   = "/wavetables"
	MIDI         = "/MIDI"
	FMBanks      = "/FMSYX"
	Scales       = "/scl"
	KeyboardMaps = "/kbm"
	Tunings      = "/MTS"
	Scripts      = "/programs/lua"
	Plugins      = "/programs/plug-ins"
	ThreePot     = "/programs/three_pot"
)

const (
	// Reserved are the characters that FAT forbids in a name.
	Reserved = `/\:*?"<>|`
	// maxPath leaves room, within FAT's 255 characters, for the suffix of a file that is being replaced.
	maxPath = 240
)

// ErrUnavailable means that no file can be reached: there is no card, or the firmware is too old.
var ErrUnavailable = errors.New("the SD card cannot be used")

// refusal is a failure in the module's own words.
type refusal string

func (r refusal) Error() string { return fmt.Sprintf("the module says %q", string(r)) }

// Card is a module's SD card, for the length of one call.
type Card struct {
	Link     *client.Client
	Firmware sysex.Version
	// Progress, if set, is told of the bytes of a transfer.
	Progress func(done, total int, what string)

	awake, dated bool
}

// File is an entry and its whole path, spelt as the card has it.
type File struct {
	sysex.Entry
	Path string
}

// Clean returns a path in the form that the module takes, or says why there is none.
func Clean(name string) (string, error) {
	cleaned := "/" + strings.TrimSpace(name)
	for part := range strings.SplitSeq(cleaned, "/") {
		switch {
		case strings.ContainsFunc(part, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(Reserved, r) }):
			return "", fmt.Errorf("%q cannot be a name on the SD card: use printable ASCII without any of %s, and / between folders", part, Reserved[1:])
		case strings.HasSuffix(part, ".") || strings.HasSuffix(part, " "):
			return "", fmt.Errorf("%q cannot be a name on the SD card, as it ends with a dot or a space", part)
		}
	}
	if cleaned = path.Clean(cleaned); len(cleaned) > maxPath {
		return "", fmt.Errorf("the path has %d characters; the limit is %d", len(cleaned), maxPath)
	}
	return cleaned, nil
}

// Within reports whether name is folder or lies below it.
func Within(name, folder string) bool {
	return strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(strings.TrimSuffix(folder, "/"))+"/")
}

// Supported is false for firmware that loads and saves presets, but has no messages about files.
func (c *Card) Supported() bool { return !c.Firmware.Before(1, 10, 0) }

// Prepare wakes the module and, before a change, sets the clock by which it dates files.
func (c *Card) Prepare(changes bool) (err error) {
	if !c.awake {
		c.awake, err = true, c.Link.Notify(&sysex.Wake{})
	}
	if changes && !c.dated && err == nil {
		_, offset := time.Now().Zone()
		c.dated, err = true, c.Link.Notify(&sysex.SetClock{Seconds: time.Now().Unix() + int64(offset)})
	}
	return err
}

func (c *Card) send(ctx context.Context, request sysex.CardRequest, arrived func(int)) (sysex.CardReply, error) {
	if !c.Supported() {
		return sysex.CardReply{}, fmt.Errorf("%w over MIDI before firmware 1.10, and the module has %s", ErrUnavailable, c.Firmware.Text)
	}
	if err := c.Prepare(request.Action.Changes()); err != nil {
		return sysex.CardReply{}, err
	}
	reply, err := c.Link.Card(ctx, request, arrived)
	if err == nil && reply.Failed {
		err = refusal(reply.Reason)
	}
	return reply, err
}

func (c *Card) do(ctx context.Context, action sysex.CardAction, name, to string) error {
	_, err := c.send(ctx, sysex.CardRequest{Action: action, Path: name, To: to}, nil)
	return err
}

// List returns a folder's files by name. The error wraps [fs.ErrNotExist] if there is no such folder.
func (c *Card) List(ctx context.Context, folder string) ([]File, error) {
	reply, err := c.send(ctx, sysex.CardRequest{Action: sysex.ListFolder, Path: folder}, nil)
	switch refused := errors.As(err, new(refusal)); {
	case refused && folder == "/":
		return nil, fmt.Errorf("%w: %w; check that one is in the module", ErrUnavailable, err)
	case refused:
		// Only the folder above can tell why.
		if file, err := c.Stat(ctx, folder); err != nil {
			return nil, err
		} else if !file.Folder {
			return nil, fmt.Errorf("%s is a file, not a folder", file.Path)
		}
		return nil, fmt.Errorf("cannot list %s: %w", folder, err)
	case err != nil:
		return nil, err
	}
	files := make([]File, 0, len(reply.Entries))
	for _, entry := range reply.Entries {
		if entry.Name == "." || entry.Name == ".." {
			continue
		} else if entry.Name == "" || strings.ContainsAny(entry.Name, `/\`) {
			return nil, fmt.Errorf("stopped at an unexpected answer from the SD card: %s lists the name %q", folder, entry.Name)
		}
		files = append(files, File{Entry: entry, Path: path.Join(folder, entry.Name)})
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return files, nil
}

// Lookup finds a name in what [Card.List] returned, in any case, as the card's file system does.
func Lookup(files []File, name string) (File, bool) {
	at, found := slices.BinarySearchFunc(files, strings.ToLower(name), func(f File, name string) int { return cmp.Compare(strings.ToLower(f.Name), name) })
	if !found {
		return File{}, false
	}
	return files[at], true
}

// absence is an [fs.ErrNotExist] that says what is there instead.
type absence struct {
	name     string
	siblings []File
}

func (absence) Unwrap() []error { return []error{fs.ErrNotExist, runtime.CodeNotFound} }

func (a absence) Error() string {
	const shown = 20
	// An extension that all share would make any name look near.
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	var names, stems []string
	for _, f := range a.siblings {
		names, stems = append(names, f.Name), append(stems, stem(f.Name))
	}
	text := "the SD card has no " + a.name
	wanted := stem(path.Base(a.name))
	switch nearest := cmp.Or(codec.Nearest(wanted, stems), wanted); {
	case slices.Contains(stems, nearest):
		return fmt.Sprintf("%s; did you mean %s?", text, a.siblings[slices.Index(stems, nearest)].Path)
	case len(names) == 0:
		names = []string{"nothing"}
	}
	return fmt.Sprintf("%s; %s holds %s", text, path.Dir(a.name), strings.Join(words.Cap(names, shown), ", "))
}

// Stat describes a file or a folder. The error wraps [fs.ErrNotExist] if there is none.
func (c *Card) Stat(ctx context.Context, name string) (File, error) {
	if name == "/" {
		return File{Entry: sysex.Entry{Folder: true}, Path: name}, nil
	}
	siblings, err := c.List(ctx, path.Dir(name))
	if err != nil {
		return File{}, err
	}
	file, found := Lookup(siblings, path.Base(name))
	if !found {
		return file, absence{name, siblings}
	}
	return file, nil
}

// Find is [Card.Stat] for a path that need not exist.
func (c *Card) Find(ctx context.Context, name string) (file File, found bool, err error) {
	if file, err = c.Stat(ctx, name); errors.Is(err, fs.ErrNotExist) {
		return file, false, nil
	}
	return file, err == nil, err
}

// Walk returns the files in and below a folder, without hidden ones. It fails past limit entries.
func (c *Card) Walk(ctx context.Context, top string, limit int) ([]File, error) {
	var files []File
	for folders, seen := []string{top}, 0; len(folders) > 0; folders = folders[1:] {
		entries, err := c.List(ctx, folders[0])
		if err != nil {
			return nil, err
		}
		if seen += len(entries); seen > limit {
			return nil, fmt.Errorf("%s holds more than the limit of %d files and folders; take one folder at a time", top, limit)
		}
		for _, entry := range entries {
			switch {
			case strings.HasPrefix(entry.Name, "."):
			case entry.Folder:
				folders = append(folders, entry.Path)
			default:
				files = append(files, entry)
			}
		}
	}
	return files, nil
}

// CheckSize refuses a file that is too large to be read back.
func CheckSize(name string, size int64) error {
	if size > sysex.MaxFileBytes {
		return fmt.Errorf("%s has %d bytes, over the limit of %d for one file; copy it with a card reader", name, size, sysex.MaxFileBytes)
	}
	return nil
}

// Meter counts the bytes of a job of several files, for [Card.Progress]. A nil one reports nothing.
type Meter struct{ Done, Total int }

func (c *Card) report(m *Meter, ahead int, what string) {
	if m != nil && c.Progress != nil {
		c.Progress(min(m.Done+ahead, m.Total), m.Total, what)
	}
}

func (c *Card) advance(m *Meter, bytes int, what string) {
	if m != nil {
		m.Done += bytes
		c.report(m, 0, what)
	}
}

// Read returns a file's content. A reply has no checksum, so only its length can be checked.
func (c *Card) Read(ctx context.Context, file File, meter *Meter) ([]byte, error) {
	if file.Folder {
		return nil, fmt.Errorf("%s is a folder, not a file", file.Path)
	} else if err := CheckSize(file.Path, file.Size); err != nil {
		return nil, err
	}
	reply, err := c.send(ctx, sysex.CardRequest{Action: sysex.ReadFile, Path: file.Path}, func(bytes int) { c.report(meter, bytes, file.Path) })
	if err == nil && int64(len(reply.Data)) != file.Size {
		err = fmt.Errorf("%d bytes came, and the listing says %d; try again", len(reply.Data), file.Size)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	c.advance(meter, len(reply.Data), file.Path)
	return reply.Data, nil
}

// Refresh has the module look through the card again, for plug-ins or for other files.
func (c *Card) Refresh(ctx context.Context, plugins bool) error {
	if plugins && !c.Firmware.Before(1, 13, 0) {
		return c.do(ctx, sysex.Rescan, "", "")
	}
	return c.do(ctx, sysex.Remount, "", "")
}
