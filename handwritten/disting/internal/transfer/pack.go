package transfer

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/presetfile"
)

const (
	packExtension = ".zip"
	// packComment tells a pack from a zip file that someone made by hand.
	packComment = "disting NT pack"
)

// IsPack reports whether a local path names a pack: a zip file that is laid out as a card is.
func IsPack(local string) bool { return strings.EqualFold(filepath.Ext(local), packExtension) }

// Pack writes a preset, or a folder, and the files that its presets name.
func (j *Job) Pack(ctx context.Context, name, local string) error {
	options := files.WriteOptions{Extensions: []string{packExtension}, Overwrite: j.Overwrite, MakeFolders: true}
	_, err := files.Write(ctx, local, options, func(w io.Writer) error {
		top, err := j.Card().Stat(ctx, name)
		if err != nil {
			return err
		}
		wanted, err := j.expand(ctx, top)
		if err != nil {
			return err
		}
		p := &packer{Job: j, archive: zip.NewWriter(w), listings: card.Listings{}, seen: map[string]bool{}, meter: &card.Meter{}}
		err = p.want(wanted...)
		for i := 0; i < len(p.queue) && err == nil; i++ {
			err = p.add(ctx, p.queue[i], p.queue[i].Path == top.Path)
		}
		if len(p.missing) > 0 {
			slices.Sort(p.missing)
			j.Warn("These are named but are not on the card, so the pack lacks them: %s.", editor.List(slices.Compact(p.missing)))
		}
		if err = cmp.Or(err, p.archive.SetComment(packComment)); err != nil {
			return err
		}
		return p.archive.Close()
	})
	return err
}

func (j *Job) expand(ctx context.Context, file card.File) ([]card.File, error) {
	if file.Folder {
		return j.Card().Walk(ctx, file.Path, j.MaxFiles)
	}
	return []card.File{file}, nil
}

type packer struct {
	*Job
	archive  *zip.Writer
	listings card.Listings
	meter    *card.Meter
	queue    []card.File
	// seen are the paths that have been queued, or looked for.
	seen    map[string]bool
	missing []string
}

func (p *packer) want(wanted ...card.File) error {
	for _, file := range wanted {
		if key := strings.ToLower(file.Path); !p.seen[key] {
			if err := card.CheckSize(file.Path, file.Size); err != nil {
				return err
			}
			p.seen[key], p.queue = true, append(p.queue, file)
			p.meter.Total += int(file.Size)
		}
	}
	return p.checkTotal(max(len(p.queue), len(p.missing)), int64(p.meter.Total))
}

func (p *packer) add(ctx context.Context, file card.File, named bool) error {
	data, err := p.Card().Read(ctx, file, p.meter)
	if err != nil {
		return err
	}
	w, err := p.archive.CreateHeader(&zip.FileHeader{Name: file.Path[1:], Method: zip.Deflate, Modified: localTime(file)})
	if err == nil {
		_, err = w.Write(data)
	}
	if p.copied(file.Path, len(data)); err != nil || !strings.EqualFold(path.Ext(file.Name), ".json") {
		return err
	}
	preset, err := presetfile.Decode(data)
	if err != nil {
		if named {
			return fmt.Errorf("cannot pack %s: %w", file.Path, err)
		}
		p.Warn("%s is not a preset, so nothing that it names was looked for.", file.Path)
		return nil
	}
	needs, asked := preset.Needs(), map[string]bool{}
	for _, slot := range preset.Slots {
		if !(editor.Identity{GUID: slot.GUID}).IsPlugin() || asked[slot.GUID] {
			continue
		}
		asked[slot.GUID] = true
		if plugin, err := p.PluginFile(ctx, slot.GUID); err != nil {
			return err
		} else if plugin != "" {
			needs = append(needs, plugin)
		} else {
			p.missing = append(p.missing, fmt.Sprintf("the plug-in %q", slot.GUID))
		}
	}
	for i := 0; i < len(needs) && err == nil; i++ {
		err = p.need(ctx, needs[i])
	}
	return err
}

// need queues a folder, or a file, which a preset may name without its extension, with a sample's other layers.
func (p *packer) need(ctx context.Context, name string) error {
	key := "need " + strings.ToLower(name)
	if p.seen[key] {
		return nil
	}
	p.seen[key] = true
	var found []card.File
	if _, err := card.Clean(name); err == nil {
		file, exists, err := p.listings.Find(ctx, p.Card(), name)
		if exists {
			found, err = p.expand(ctx, file)
		}
		if err != nil {
			return err
		}
		for _, sibling := range p.listings[strings.ToLower(path.Dir(name))] {
			if !sibling.Folder && sound(sibling.Name) == sound(path.Base(name)) {
				found = append(found, sibling)
			}
		}
	}
	if len(found) == 0 {
		p.missing = append(p.missing, name)
	}
	return p.want(found...)
}

// sound is a file's name without its extension, and without the _V2 or _RR3 of a velocity layer or a round robin.
func sound(name string) string {
	name = strings.ToLower(name)
	if _, known := homes[path.Ext(name)]; known {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, mark := range []string{"_rr", "_v"} {
		if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, mark) {
			name = strings.TrimSuffix(stem, mark)
		}
	}
	return name
}

// Unpack puts a pack's files on the card. It takes any other zip file as [Job.Restore] takes a folder.
func (j *Job) Unpack(ctx context.Context, local, folder string) (string, error) {
	const headerBytes, deepest = 1 << 10, 32
	data, err := files.Read(ctx, local, int64(j.MaxBytes+j.MaxFiles*headerBytes))
	if err != nil {
		return "", err
	}
	// Opening a zip file takes memory for each entry, so they are counted first.
	if err := j.checkTotal(bytes.Count(data, []byte("PK\x01\x02")), 0); err != nil {
		return "", err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("%s is not a pack: %w", local, err)
	}
	for _, file := range archive.File {
		if _, err := card.Clean(strings.ReplaceAll(file.Name, `\`, "/")); !strings.HasPrefix(file.Name, "__MACOSX/") && err != nil {
			return "", fmt.Errorf("nothing was copied from %s: %w", local, err)
		} else if strings.Count(file.Name, "/") > deepest {
			return "", fmt.Errorf("nothing was copied from %s: it has folders past the limit of %d deep", local, deepest)
		}
	}
	switch {
	case archive.Comment != packComment:
		return j.restore(ctx, unwrap(archive), local, folder)
	case folder != "" && folder != "/":
		return "", errors.New("/path: a pack says where each of its files goes; leave it out")
	}
	return j.restore(ctx, archive, local, "/")
}
