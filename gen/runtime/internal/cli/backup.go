package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/internal/backup"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Both commands take every toolset, whatever --toolsets says, so that nothing stored is left out.

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Write all stored data to one file, or to standard output with -", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(a.Catalog.Toolsets, func(e *engine.Engine) error { return a.backup(cmd.Context(), e, args[0]) })
		},
	}
}

func (a *app) backup(ctx context.Context, e *engine.Engine, path string) error {
	dataDir, err := a.dataDir()
	if err != nil {
		return err
	}
	report := a.Stdout
	if path == "-" {
		report, err = a.Stderr, backup.Write(ctx, e, dataDir, a.Stdout)
	} else {
		err = a.backupToFile(ctx, e, dataDir, path)
	}
	for _, module := range e.Modules {
		if err == nil && module.Elsewhere != "" {
			fmt.Fprintf(report, "Not in the backup: %s.\n", module.Elsewhere)
		}
	}
	return err
}

func (a *app) backupToFile(ctx context.Context, e *engine.Engine, dataDir, path string) error {
	origin, err := checkReplaceable(ctx, e, dataDir, path)
	if err != nil {
		return err
	}
	err = files.Replace(path, 0o600, func(w io.Writer) error {
		if err := backup.Write(ctx, e, dataDir, w); err != nil || origin != backup.Unnamed {
			return err
		}
		kept := unusedName(path+".", "")
		if err := os.Rename(path, kept); err != nil {
			return err
		}
		fmt.Fprintf(a.Stdout, "The backup that was there does not say whose it is, so it is kept as %s.\n", kept)
		return nil
	})
	if err == nil {
		fmt.Fprintf(a.Stdout, "Backed up to %s.\n", path)
	}
	return err
}

// checkReplaceable lets a backup that holds data take the place of an older one of the same store, and of nothing else.
func checkReplaceable(ctx context.Context, e *engine.Engine, dataDir, path string) (backup.Origin, error) {
	if namedAsDatabase(dataDir, path) {
		return backup.NoBackup, fmt.Errorf("%s is named like the store's own files, which it replaces and removes; choose another name or folder", path)
	}
	if !hasContent(path) {
		return backup.NoBackup, nil
	}
	origin, err := backup.OriginOf(ctx, e, dataDir, path)
	if err != nil {
		return origin, err
	}
	const advice = "give --data and the other flags that its server runs with, or choose another name"
	switch empty, err := backup.WouldBeEmpty(ctx, e); {
	case origin == backup.NoBackup:
		return origin, fmt.Errorf("%s exists and is not a backup; choose another name, or remove it first", path)
	case empty:
		return origin, fmt.Errorf("nothing is stored here, so the backup %s is kept as it is; %s", path, advice)
	case origin == backup.AnotherStore:
		return origin, fmt.Errorf("%s is a backup of another store, so it is kept as it is; %s", path, advice)
	default:
		return origin, err
	}
}

func namedAsDatabase(dataDir, path string) bool {
	own, ownErr := os.Stat(dataDir)
	folder, folderErr := os.Stat(filepath.Dir(path))
	extension := filepath.Ext(path)
	return ownErr == nil && folderErr == nil && os.SameFile(own, folder) && (extension == ".db" || strings.HasPrefix(extension, ".db-"))
}

// unusedName puts the time between prefix and suffix.
func unusedName(prefix, suffix string) string {
	for when := time.Now().UTC(); ; when = when.Add(time.Second) {
		name := prefix + when.Format("20060102T150405Z") + suffix
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// keepReplaced backs up what a restore is about to replace.
func (a *app) keepReplaced(ctx context.Context, e *engine.Engine) error {
	dataDir, err := a.dataDir()
	if err != nil {
		return err
	}
	empty, err := backup.WouldBeEmpty(ctx, e)
	if empty {
		return nil
	}
	path := unusedName(filepath.Join(dataDir, "replaced-"), ".backup")
	if err = cmp.Or(err, os.MkdirAll(dataDir, 0o700)); err == nil {
		err = files.Replace(path, 0o600, func(w io.Writer) error { return backup.Write(ctx, e, dataDir, w) })
	}
	if err != nil {
		return fmt.Errorf("what is stored now cannot be kept, so nothing was replaced: %w", err)
	}
	fmt.Fprintf(a.Stdout, "What was stored is kept in %s.\n", path)
	return nil
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (a *app) restoreCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Load all stored data from a backup, or from standard input with -", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(a.Catalog.Toolsets, func(e *engine.Engine) error {
				if err := a.restore(cmd.Context(), e, args[0], replace); err != nil {
					return fmt.Errorf("cannot restore from %s: %w", args[0], err)
				}
				fmt.Fprintf(a.Stdout, "Restored from %s.\n", args[0])
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "Replace the data that is stored now, after backing it up in the data directory. Without it, a store that holds data is left alone.")
	return cmd
}

func (a *app) restore(ctx context.Context, e *engine.Engine, path string, replace bool) error {
	var keep func() error
	if replace {
		keep = func() error { return a.keepReplaced(ctx, e) }
	}
	in := a.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return backup.Restore(ctx, e, file, info.Size(), keep)
		} else if err == nil && info.IsDir() {
			return fmt.Errorf("it is a directory; to copy a data directory's store, first run '%s backup FILE --data DIR'", a.Catalog.Name)
		}
		in = file
	}
	// An archive is read from its end, which a pipe does not allow.
	spool, err := os.CreateTemp("", a.Catalog.Name+"-restore-*")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, in)
	if err != nil {
		return err
	}
	return backup.Restore(ctx, e, spool, size, keep)
}
