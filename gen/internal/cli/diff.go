package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/diff"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/specfile"
)

func diffCommand(dir *string) *cobra.Command {
	command := &cobra.Command{
		Use: "diff (OLD_SPEC_DIR | GIT_REF) [NEW_SPEC_DIR]", Short: "Tell breaking changes from safe ones", Args: cobra.RangeArgs(1, 2),
		Long: "Compares two specs, and exits 1 on a break that the new one's accepted-breaks.txt does not list.\n" +
			"The old one is a folder, or a git ref at which the new one's folder is read. The new one is the project's spec by default.",
		Example: "  tenongen diff old/spec spec\n  tenongen diff v1.2.0",
	}
	format := formatFlag(command)
	changelog := command.Flags().Bool("changelog", false, "print the changes as a changelog entry, in Markdown")
	command.MarkFlagsMutuallyExclusive("changelog", "format")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		current := specFolder(append(args, filepath.Join(*dir, project.SpecDir))[1])
		after, err := loadFolder(current)
		if err != nil {
			return err
		}
		before, err := loadOld(cmd.Context(), args[0], current)
		if err != nil {
			return err
		}
		listFile := filepath.Join(current, diff.AcceptedFile)
		list, err := readList(listFile)
		if err != nil {
			return err
		}
		changes, out := diff.Compare(before, after), cmd.OutOrStdout()
		lines := changes.Accept(list)
		switch {
		case *changelog:
			_, err = io.WriteString(out, changes.Changelog(after.Catalog.Version))
		case len(changes) == 0 && *format == "text":
			_, err = fmt.Fprintln(out, "no changes")
		default:
			err = changes.Findings().Print(out, *format)
		}
		if err != nil || len(lines) == 0 {
			return err
		}
		if *format != "json" {
			fmt.Fprintf(cmd.ErrOrStderr(), "\nTo accept a break, add its line to %s:\n%s\n", filepath.ToSlash(listFile), strings.Join(lines, "\n"))
		}
		return errReported
	}
	return command
}

func readList(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text, err := specfile.Text(file, data)
	return string(text), err
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// specFolder lets a project's folder stand for its spec's.
func specFolder(dir string) string {
	manifests, _ := fs.Glob(os.DirFS(dir), "tenon.*") // the pattern is valid
	if inner := filepath.Join(dir, project.SpecDir); len(manifests) == 0 && isFolder(inner) {
		return inner
	}
	return dir
}

func loadFolder(dir string) (*ir.Model, error) {
	if !isFolder(dir) {
		return nil, usageError{fmt.Errorf("there is no folder %s", dir)}
	}
	return ir.Load(os.DirFS(dir), filepath.ToSlash(filepath.Clean(dir)))
}

func loadOld(ctx context.Context, old, current string) (*ir.Model, error) {
	if isFolder(old) {
		return loadFolder(specFolder(old))
	}
	// Run in a subfolder, git archives just that folder.
	git := exec.CommandContext(ctx, "git", "archive", "--format=zip", "-0", "--end-of-options", old)
	git.Dir = current
	archive, err := git.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, usageError{fmt.Errorf("%s is neither a folder nor a git ref that has %s (%s)", old, current, strings.TrimSpace(string(failed.Stderr)))}
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a folder, and git cannot be run: %w", old, err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	return ir.Load(files, strings.ReplaceAll(old, ":", "_")+"/"+filepath.Base(current))
}
