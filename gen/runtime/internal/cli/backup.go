package cli

import (
	"context"
	"fmt"
	"io"
	"os"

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
			return a.withEngine(a.Catalog.Toolsets, engine.Options{}, func(e *engine.Engine) error { return a.backup(cmd.Context(), e, args[0]) })
		},
	}
}

func (a *app) backup(ctx context.Context, e *engine.Engine, path string) error {
	if path == "-" {
		return backup.Write(ctx, e, a.Stdout)
	}
	if err := checkReplaceable(ctx, e, path); err != nil {
		return err
	}
	if err := files.Replace(path, 0o600, func(w io.Writer) error { return backup.Write(ctx, e, w) }); err != nil {
		return err
	}
	fmt.Fprintf(a.Stdout, "Backed up to %s.\n", path)
	return nil
}

// checkReplaceable lets a backup that holds data take the place of an older one, but not of, say, the store itself.
func checkReplaceable(ctx context.Context, e *engine.Engine, path string) error {
	if !hasContent(path) {
		return nil
	}
	if !backup.IsBackup(path) {
		return fmt.Errorf("%s exists and is not a backup; choose another name, or remove it first", path)
	}
	empty, err := backup.WouldBeEmpty(ctx, e)
	if empty {
		return fmt.Errorf("nothing is stored here, so the backup %s is kept as it is; "+
			"give --data and the other flags that the server runs with, or choose another name", path)
	}
	return err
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
			return a.withEngine(a.Catalog.Toolsets, engine.Options{}, func(e *engine.Engine) error {
				if err := a.restore(cmd.Context(), e, args[0], replace); err != nil {
					return fmt.Errorf("cannot restore from %s: %w", args[0], err)
				}
				fmt.Fprintf(a.Stdout, "Restored from %s.\n", args[0])
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "Replace the data that is stored now. Without it, a store that holds data is left alone.")
	return cmd
}

func (a *app) restore(ctx context.Context, e *engine.Engine, path string, replace bool) error {
	in := a.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return backup.Restore(ctx, e, file, info.Size(), replace)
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
	return backup.Restore(ctx, e, spool, size, replace)
}
