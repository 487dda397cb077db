package cli

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/project"
)

func generateCommand(dir *string) *cobra.Command {
	var check, watching bool
	command := &cobra.Command{
		Use: "generate", Short: "Write the Go code and reference pages of spec/", Args: cobra.NoArgs,
		Long: "Writes the Go code and reference pages of spec/tenon.yaml, and a stub for each handler that is missing.\n" +
			"It never rewrites a hand-written file, and a failed run changes nothing.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case check:
				return checkFresh(*dir, cmd.ErrOrStderr())
			case watching:
				watch(cmd.Context(), *dir, cmd.OutOrStdout(), cmd.ErrOrStderr())
				return nil
			}
			return generate(*dir, cmd.OutOrStdout())
		},
	}
	command.Flags().BoolVar(&check, "check", false, "write nothing, and exit 1 if the generated files are stale")
	command.Flags().BoolVar(&watching, "watch", false, "generate again whenever the spec is saved")
	command.MarkFlagsMutuallyExclusive("check", "watch")
	return command
}

func generate(dir string, out io.Writer) error {
	changes, err := project.Generate(dir)
	if err != nil {
		return err
	}
	for _, name := range changes.Unlisted {
		fmt.Fprintf(out, "note: %[1]s/%[2]s is not generated; to serve it, add %[2]s to the toolsets in %[1]s/tenon.yaml\n", project.SpecDir, name)
	}
	return apply(changes, out)
}

// apply makes changes, and names the new files that are the user's to edit.
func apply(changes *project.Changes, out io.Writer) error {
	if err := changes.Apply(); err != nil {
		return err
	}
	const listed = 12
	own, generated := 0, 0
	for _, name := range changes.Names() {
		content, written := changes.Write[name]
		if first, _, _ := strings.Cut(string(content), "\n"); !written || strings.Contains(first, emit.Marker) {
			generated++
		} else if own++; own <= listed {
			fmt.Fprintln(out, "wrote", name)
		}
	}
	if own > listed {
		fmt.Fprintf(out, "wrote %d more\n", own-listed)
	}
	if generated > 0 {
		fmt.Fprintf(out, "generated files changed: %d\n", generated)
	}
	return nil
}

func checkFresh(dir string, out io.Writer) error {
	changes, err := project.Generate(dir)
	if err != nil || len(changes.Names()) == 0 {
		return err
	}
	for _, name := range changes.Names() {
		fmt.Fprintf(out, "%s is stale\n", name)
	}
	fmt.Fprintln(out, "run go generate ./... and commit the result")
	return errReported
}

// watch polls, which works alike on every system, on mounted folders, and with editors that save by renaming.
func watch(ctx context.Context, dir string, out, errs io.Writer) {
	ticker := time.NewTicker(150 * time.Millisecond)
	defer ticker.Stop()
	for last := uint64(0); ; {
		if now := fingerprint(filepath.Join(dir, project.SpecDir)); now != last {
			last = now
			if err := generate(dir, out); err != nil {
				report(errs, err)
			}
			fmt.Fprintln(out, "watching", project.SpecDir)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func fingerprint(dir string) uint64 {
	hash := fnv.New64a()
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error { // an unreadable file is generate's to report
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return hash.Sum64()
}
