package editor

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/presetfile"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// plainGUIDs are the algorithms that are taken to have nothing but parameters: the
// simulator's, then a module's. Any other may hold sequences, calibrations or the names of files.
const plainGUIDs = "clok,dely,envl,filt,mixr,osc ,rvrb,vca ," +
	"absv,acsw,attn,btcr,chof,clck,clkd,clkm,comp,debo,delm,dels,delt,djfi,enfo,env2,envq,eqpa,eucp,fbrx,fbtx,fqsh,fsvf,junc," +
	"lfo ,mima,mix1,mix2,musw,nois,note,nsgt,phas,phsh,ptch,ptsh,revb,revc,saho,satu,sldt,slew,ssbm,trdt,tunf,tuns,vcam,vcow,wavs,xfad"

// rescueFile holds the preset as it was before the last undo that dropped such data.
const rescueFile = "/tenon/before-undo.json"

// mayHideData reports whether a slot may hold what MIDI cannot read back.
func (id Identity) mayHideData() bool {
	return !slices.Contains(strings.Split(plainGUIDs, ","), id.GUID)
}

func (s Snapshot) mayHideData() bool {
	return s.Identity.mayHideData() || slices.ContainsFunc(s.Parameters, func(p Saved) bool { return p.Mapping.PerformancePage != 0 })
}

// linkFailed reports an error after which nothing more is worth sending.
func linkFailed(err error) bool {
	return errors.Is(err, client.ErrNoReply) || errors.Is(err, client.ErrGone)
}

func temporaryName() string { return "tenon-" + rand.Text()[:8] }

func (e *Editor) deleteTemporary(ctx context.Context, file card.File) {
	if err := e.card.Delete(context.WithoutCancel(ctx), file); err != nil {
		e.Warn("A temporary file was left on the SD card: %v.", err)
	}
}

// errMisnamed marks a copy after which the preset did not get its name back.
var errMisnamed = errors.New("the preset is left with a temporary name, which undo_edit takes back")

// copyPreset returns the preset as the module saves it. A save takes no path,
// so the preset has a temporary name meanwhile, and the file is deleted afterwards.
func (e *Editor) copyPreset(ctx context.Context, o Outline) (copied *presetfile.File, err error) {
	if _, err := e.card.List(ctx, "/"); err != nil {
		return nil, err
	}
	temporary := temporaryName()
	var file card.File
	if err = e.namePreset(ctx, temporary); err == nil {
		file, copied, err = e.saveAndRead(context.WithoutCancel(ctx), temporary+".json")
	} else if !errors.Is(err, errUnconfirmed) {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := e.namePreset(ctx, o.Name); err != nil {
		e.recordRename(o.Name, temporary)
		return nil, fmt.Errorf("%w: %w", errMisnamed, err)
	}
	if file.Path != "" {
		e.deleteTemporary(ctx, file)
	}
	if err == nil && !holds(copied, o.Slots) {
		err = errors.New("the file that the module saved has other slots than the preset")
	}
	return copied, err
}

func holds(file *presetfile.File, layout []Identity) bool {
	return slices.EqualFunc(file.Slots, layout, func(s presetfile.Slot, id Identity) bool { return s.GUID == id.GUID })
}

// saveAndRead also learns which folder the module saves to, which is one of its settings.
func (e *Editor) saveAndRead(ctx context.Context, name string) (file card.File, copied *presetfile.File, err error) {
	var unreadable error
	read := func(ctx context.Context, folder string) (bool, error) {
		listed, found, err := e.card.Find(ctx, path.Join(folder, name))
		if !found {
			return false, err
		}
		// The module may still be writing it.
		file, e.saveFolder = listed, folder
		copied, unreadable = e.readPreset(ctx, file)
		if linkFailed(unreadable) {
			return false, unreadable
		}
		return unreadable == nil, nil
	}
	saved, err := e.command(ctx, &sysex.SavePreset{Option: sysex.NeverOverwrite}, slotPatience, func(ctx context.Context) (bool, error) {
		current, err := e.presetPath(ctx)
		if err != nil {
			return false, err
		} else if strings.EqualFold(path.Base(current), name) {
			return read(ctx, path.Dir(current))
		}
		return read(ctx, e.saveFolder)
	})
	if !saved && err == nil && file.Path == "" {
		// Old firmware does not say where it went.
		var folders []card.File
		folders, err = e.card.List(ctx, "/")
		for i := 0; i < len(folders) && err == nil && file.Path == ""; i++ {
			if folders[i].Folder {
				saved, err = read(ctx, folders[i].Path)
			}
		}
	}
	if !saved && err == nil {
		if err = unreadable; err == nil {
			err = errors.New("the module did not save it; the SD card may be full or locked")
		}
	}
	return file, copied, err
}

func (e *Editor) readPreset(ctx context.Context, file card.File) (*presetfile.File, error) {
	if file.Size > presetfile.MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d bytes for a preset", file.Path, presetfile.MaxBytes)
	}
	data, err := e.card.Read(ctx, file, nil)
	if err != nil {
		return nil, err
	}
	preset, err := presetfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", file.Path, err)
	}
	return preset, nil
}

// keep prepares to drop one slot, or all if only is nil. Where no copy can be
// made through the card, it refuses to drop what may be lost, unless that is confirmed.
func (e *Editor) keep(ctx context.Context, o Outline, only *int, confirmed bool) (*Splice, error) {
	splice, first, end := &Splice{Whole: only == nil}, 0, len(o.Slots)
	if only != nil {
		first, end = *only, *only+1
	}
	if first == end {
		return splice, nil
	}
	copied, uncopied := e.copyPreset(ctx, o)
	switch {
	case linkFailed(uncopied) || errors.Is(uncopied, errMisnamed) || ctx.Err() != nil:
		return nil, fmt.Errorf("stopped while keeping a copy for undo: %w", cmp.Or(uncopied, ctx.Err()))
	case uncopied == nil && only == nil:
		splice.Copy = compress(copied.Bytes())
		for _, id := range o.Slots {
			splice.Removed = append(splice.Removed, Snapshot{Identity: id})
		}
		return splice, nil
	case uncopied == nil:
		splice.Copy = compress(copied.Only(first))
	}
	var err error
	if splice.Removed, err = e.snapshots(ctx, first, end); err != nil || uncopied == nil {
		return splice, err
	}
	switch atRisk := hidingData(splice.Removed); {
	case atRisk == "":
	case !confirmed:
		return nil, fmt.Errorf("nothing was changed, because %s may hold what MIDI cannot read back, such as sequences, and no copy could be kept for undo (%w). "+
			"Ask the user, then give confirm: true to go ahead and lose it", atRisk, uncopied)
	default:
		e.Warn("No copy could be kept (%v), so undo brings back only the values and mappings of %s.", uncopied, atRisk)
	}
	return splice, nil
}

func hidingData(snapshots []Snapshot) string {
	var names []string
	for _, s := range snapshots {
		if s.mayHideData() {
			names = append(names, s.String())
		}
	}
	return List(names)
}

// rescue leaves the preset on the card before an undo drops what it has not compared with the edit:
// data that is not parameters or, after an edit that was cut short, anything.
func (e *Editor) rescue(ctx context.Context, o Outline, edit *Edit, dropped []Snapshot) error {
	if len(dropped) == 0 || !edit.Unsure && hidingData(dropped) == "" {
		return nil
	}
	copied, err := e.copyPreset(ctx, o)
	if err == nil {
		if !edit.Unsure && !slices.ContainsFunc(copied.Slots[edit.Slot:edit.Slot+len(dropped)], presetfile.Slot.HasData) {
			return nil
		}
		err = e.card.Write(ctx, []card.Upload{{Path: rescueFile, Data: copied.Bytes()}}, nil)
	}
	switch {
	case linkFailed(err) || errors.Is(err, errMisnamed) || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case err != nil:
		e.Warn("The slots that this undo removed may have held work done on the panel, and no copy could be kept: %v.", err)
	default:
		e.Warn("The slots that this undo removed may have held work done on the panel, so the preset as it was is in %s.", rescueFile)
	}
	return nil
}

// putBack undoes a splice at a place, without asking what has become of the slots that it added.
func (e *Editor) putBack(ctx context.Context, place int, splice *Splice) error {
	if splice.Copy != nil {
		return e.loadCopy(ctx, place, splice)
	}
	if splice.Whole {
		if _, err := e.clear(ctx); err != nil {
			return err
		}
	} else {
		for i, added := range slices.Backward(splice.Added) {
			if _, err := e.remove(ctx, place+i, added.Identity); err != nil {
				return err
			}
		}
	}
	for i, removed := range splice.Removed {
		e.progress(i, len(splice.Removed))
		if err := e.restore(ctx, place+i, removed); err != nil {
			return err
		}
	}
	if names := hidingData(splice.Removed); names != "" {
		e.Warn("There was no copy of %s, so only values and mappings came back: no sequences or other data.", names)
	}
	return nil
}

// loadCopy appends a single slot rather than load the preset that it was in, so that the others stay as they are now.
func (e *Editor) loadCopy(ctx context.Context, place int, splice *Splice) error {
	copied, err := decompress(splice.Copy)
	if err != nil {
		return err
	}
	before, err := e.outline(ctx)
	if err != nil {
		return err
	}
	after, err := e.loadTemporary(ctx, before, copied, !splice.Whole)
	first := len(before.Slots)
	if splice.Whole {
		first = 0
	}
	if err == nil && (len(after.Slots) < first || !holds(copied, after.Slots[first:])) {
		err = fmt.Errorf("the module loaded other slots than the copy has; %s", lookFirst)
	}
	if err != nil || splice.Whole {
		e.shown(after.Slots)
		return err
	}
	e.see(first, after.Slots[first])
	if _, err := e.move(ctx, first, place); err != nil {
		return err
	}
	return e.restoreSettings(ctx, place, splice.Removed[0].Parameters)
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // A buffer takes anything.
	_ = w.Close()
	return packed.Bytes()
}

func decompress(packed []byte) (*presetfile.File, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, presetfile.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return presetfile.Parse(data)
}
