package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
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
		Long: "Compares two specs, and exits 1 if a change breaks callers. The old one is a folder, or a git ref at which\n" +
			"the new one's folder is read. The new one is the project's spec by default.",
		Example: "  tenongen diff old/spec spec\n  tenongen diff v1.2.0",
	}
	format := formatFlag(command)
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
		findings := diff.Compare(before, after)
		lines := diff.Accept(findings, list)
		if len(findings) == 0 && *format == "text" {
			fmt.Fprintln(cmd.OutOrStdout(), "no changes")
		}
		if err := findings.Print(cmd.OutOrStdout(), *format); err != nil || !findings.HasErrors() {
			return err
		}
		if *format == "text" {
			fmt.Fprintf(cmd.OutOrStdout(), "\nTo accept a break, add its line to %s:\n%s\n", filepath.ToSlash(listFile), strings.Join(lines, "\n"))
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
