package disting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/fit"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/transfer"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// listBudget leaves room for the message and the warnings.
const listBudget = runtime.ResultBudget * 3 / 4

func (h handler) ManageFiles(ctx context.Context, in api.ManageFilesInput) (result api.FilesResult, err error) {
	if err := checkFileAction(in); err != nil {
		return result, runtime.CodeInvalidArguments.Wrap(err)
	}
	name, err := card.Clean(text(in.Path))
	if err != nil {
		return result, runtime.CodeInvalidArguments.Errorf("/path: %w", err)
	}
	// Asking for the client's roots calls this again, so it comes before the module is touched.
	local := text(in.LocalPath)
	if local != "" {
		if local, err = files.Abs(ctx, local); err != nil {
			return result, err
		}
	}
	return run(ctx, h, func(c session.Call) (result api.FilesResult, err error) {
		result.Data.Path = name
		switch {
		case local != "":
			err = transferFiles(ctx, c, in, local, &result)
		case in.Action == api.FileActionList:
			err = listFiles(ctx, c, int(in.OffsetOrDefault()), &result)
		default:
			err = changeFiles(ctx, c, in, &result)
		}
		result.Simulated, result.Warnings = ifTrue(c.Simulated), fit.Messages(c.Warnings(), runtime.ResultBudget/8)
		return result, err
	})
}

// checkFileAction refuses an argument that the action lacks, or would ignore.
func checkFileAction(in api.ManageFilesInput) error {
	among := func(actions ...api.FileAction) bool { return slices.Contains(actions, in.Action) }
	transfers := among(api.FileActionUpload, api.FileActionDownload, api.FileActionBackup, api.FileActionRestore)
	for _, argument := range []struct {
		name                 string
		given, taken, needed bool
	}{
		{"path", strings.TrimSpace(text(in.Path)) != "", true, among(api.FileActionDownload, api.FileActionMove, api.FileActionMakeFolder, api.FileActionDelete)},
		{"local_path", text(in.LocalPath) != "", transfers, transfers},
		{"to", strings.TrimSpace(text(in.To)) != "", among(api.FileActionMove), among(api.FileActionMove)},
		{"overwrite", in.OverwriteOrDefault(), transfers || among(api.FileActionMove), false},
		{"offset", in.OffsetOrDefault() != 0, among(api.FileActionList), false},
	} {
		if argument.given && !argument.taken {
			return fmt.Errorf("/%s: the action %q does not take it; leave it out", argument.name, in.Action)
		} else if !argument.given && argument.needed {
			return fmt.Errorf("/%s: the action %q needs it", argument.name, in.Action)
		}
	}
	return nil
}

func listFiles(ctx context.Context, c session.Call, offset int, result *api.FilesResult) error {
	all, err := c.Card().List(ctx, result.Data.Path)
	entries := each(all[min(offset, len(all)):], func(f card.File) api.FileEntry {
		return api.FileEntry{Name: f.Name, IsFolder: f.Folder, Size: f.Size, Modified: f.Modified.Format("2006-01-02T15:04:05")}
	})
	shown := fit.Count(entries, listBudget, api.EncodeFileEntry)
	result.Data.Entries = append([]api.FileEntry{}, entries[:shown]...)
	result.Message = fmt.Sprintf("%s holds %s.", result.Data.Path, words.Count(len(all), "item"))
	if shown < len(entries) {
		result.Data.NextOffset = new(wide(offset + shown))
		result.Message += fmt.Sprintf(" Give offset %d for more.", offset+shown)
	}
	return err
}

func changeFiles(ctx context.Context, c session.Call, in api.ManageFilesInput, result *api.FilesResult) error {
	name := result.Data.Path
	if in.Action == api.FileActionMakeFolder {
		made, err := c.Card().MakeFolder(ctx, name)
		if result.Message = "Made " + name + "."; !made {
			result.Message = name + " is already there."
		}
		return err
	}
	file, err := c.Card().Stat(ctx, name)
	if err != nil {
		return err
	}
	if in.Action == api.FileActionDelete {
		result.Message, err = "Deleted "+file.Path+".", c.Card().Delete(ctx, file)
	} else if result.Data.Path, err = moveFile(ctx, c, file, text(in.To), in.OverwriteOrDefault()); err == nil {
		result.Message = fmt.Sprintf("Moved %s to %s.", file.Path, result.Data.Path)
	}
	if err != nil {
		return err
	}
	plugins, err := c.Adopt(ctx, []string{name, result.Data.Path}, false)
	if result.Data.Plugins = each(plugins, libraryEntry); err != nil {
		return fmt.Errorf("%s But the module has not taken that up: %w", result.Message, err)
	}
	return nil
}

// moveFile takes a bare name as a new name in the same folder, and a path that ends with a slash as a folder.
func moveFile(ctx context.Context, c session.Call, file card.File, to string, overwrite bool) (string, error) {
	if !strings.Contains(to, "/") {
		to = strings.TrimSuffix(file.Path, file.Name) + strings.TrimSpace(to)
	} else if strings.HasSuffix(to, "/") {
		to += file.Name
	}
	to, err := card.Clean(to)
	if err != nil {
		return "", runtime.CodeInvalidArguments.Errorf("/to: %w", err)
	}
	return c.Card().Move(ctx, file, to, overwrite)
}

func transferFiles(ctx context.Context, c session.Call, in api.ManageFilesInput, local string, result *api.FilesResult) (err error) {
	job := &transfer.Job{Editor: c.Editor, Overwrite: in.OverwriteOrDefault(), MaxFiles: api.LimitTransferFiles, MaxBytes: api.LimitTransferBytes}
	given, name, packed := strings.TrimSpace(text(in.Path)), result.Data.Path, transfer.IsPack(local)
	if given == "" && in.Action == api.FileActionBackup {
		name = card.Presets
	} else if given == "" {
		name = ""
	}
	switch {
	case in.Action == api.FileActionUpload:
		name, err = job.Upload(ctx, local, given)
	case in.Action == api.FileActionDownload:
		if last := text(in.LocalPath); strings.HasSuffix(last, "/") || strings.HasSuffix(last, `\`) {
			local += "/"
		}
		local, err = job.Download(ctx, name, local)
	case in.Action == api.FileActionBackup && packed:
		err = job.Pack(ctx, name, local)
	case in.Action == api.FileActionBackup:
		err = job.Backup(ctx, name, local)
	case packed:
		name, err = job.Unpack(ctx, local, name)
	default:
		name, err = job.Restore(ctx, local, name)
	}
	destination := local
	if in.Action == api.FileActionUpload || in.Action == api.FileActionRestore {
		destination = cmp.Or(strings.TrimSuffix(name, "/"), "the SD card")
	}
	result.Message = fmt.Sprintf("Copied %s (%s) to %s.", words.Count(len(job.Copied), "file"), words.Count(job.Bytes, "byte"), destination)
	if job.Unchanged > 0 {
		result.Message += fmt.Sprintf(" Skipped %s that had not changed.", words.Count(job.Unchanged, "file"))
	}
	result.Data = api.Files{
		Path: name, LocalPath: &local, Copied: new(wide(len(job.Copied))), Unchanged: new(wide(job.Unchanged)), Bytes: new(wide(job.Bytes)),
		Files: job.Copied[:fit.Strings(job.Copied, listBudget/2)], Plugins: each(job.Plugins, libraryEntry),
	}
	result.Data.Plugins = result.Data.Plugins[:fit.Count(result.Data.Plugins, listBudget/2, api.EncodeLibraryEntry)]
	return err
}
