package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/mod/modfile"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/pack"
	"github.com/tenon/tenon/gen/internal/project"
)

// packageRun is one run of the package command.
type packageRun struct {
	dir, folder         string
	platforms, binaries []string
}

func packageCommand(dir *string) *cobra.Command {
	var r packageRun
	command := &cobra.Command{
		Use: "package", Short: "Write a .mcpb bundle, the registry's server.json and a Dockerfile", Args: cobra.NoArgs,
		Example: "  tenongen package\n  tenongen package --platform darwin/arm64,linux/amd64,windows/amd64",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if r.dir = *dir; !cmd.Flags().Changed("out") {
				r.folder = filepath.Join(r.dir, r.folder)
			}
			if len(r.platforms)+len(r.binaries) == 0 {
				r.platforms = []string{runtime.GOOS + "/" + runtime.GOARCH}
			}
			return r.run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	command.Flags().StringVar(&r.folder, "out", "dist", "the `folder` to write to")
	command.Flags().StringSliceVar(&r.platforms, "platform", nil, "build for these `platforms`, one for each system; this machine's by default")
	command.Flags().StringArrayVar(&r.binaries, "binary", nil, "bundle this `file`, which was built or signed already")
	return command
}

func (r packageRun) run(ctx context.Context, out io.Writer) error {
	p, err := r.describe()
	if err != nil {
		return err
	}
	bundle, err := r.bundle(ctx, p)
	if err != nil {
		return err
	}
	module, err := r.module()
	if err != nil {
		return err
	}
	listing, obtainable := p.Listing(bundle)
	files := emit.Files{p.BundleName(): bundle, "server.json": listing, "Dockerfile": p.Dockerfile(module.Go.Version)}
	if old, err := os.ReadFile(filepath.Join(r.folder, "Dockerfile")); err == nil && !pack.IsOurs(old) {
		return fmt.Errorf("%s was not written by tenongen, and would be overwritten; choose another folder with --out", filepath.Join(r.folder, "Dockerfile"))
	}
	changes := project.NewChanges(r.folder)
	changes.Update(files)
	if err := changes.Apply(); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(out, "wrote", filepath.Join(r.folder, name))
	}
	if !obtainable {
		fmt.Fprintln(out, "note: server.json does not say where to get the server; under package in tenon.yaml, give repository, bundleUrl, image or url")
	}
	for _, replace := range module.Replace {
		if replace.New.Version == "" {
			fmt.Fprintf(out, "note: go.mod takes %s from the folder %s, which the Dockerfile cannot reach; require a version of it\n", replace.Old.Path, replace.New.Path)
		}
	}
	return nil
}

// describe refuses stale code, since the package would then describe another server than it holds.
func (r packageRun) describe() (*pack.Package, error) {
	model, err := project.Load(r.dir)
	if err != nil {
		return nil, err
	}
	located, err := project.Locate(r.dir, model)
	if err != nil {
		return nil, err
	}
	p, err := pack.New(model, located.ImportPath)
	if err != nil {
		return nil, err
	}
	stale, err := project.Plan(r.dir, located)
	if err == nil && len(stale.Names()) > 0 {
		err = errors.New("the generated code is not the spec's; run go generate ./... first")
	}
	return p, err
}

func (r packageRun) bundle(ctx context.Context, p *pack.Package) ([]byte, error) {
	var binaries []pack.Binary
	for _, file := range r.binaries {
		binary, err := p.ReadBinary(file)
		if err != nil {
			return nil, err
		}
		binaries = append(binaries, binary)
	}
	for _, platform := range r.platforms {
		binary, err := p.Build(ctx, r.dir, platform)
		if err != nil {
			return nil, err
		}
		binaries = append(binaries, binary)
	}
	others := map[string][]byte{}
	for _, name := range []string{"LICENSE", "README.md"} {
		if data, err := os.ReadFile(filepath.Join(r.dir, name)); err == nil {
			others[name] = data
		}
	}
	return p.Bundle(binaries, others)
}

func (r packageRun) module() (*modfile.File, error) {
	_, text, err := project.Module(r.dir)
	if err != nil {
		return nil, err
	}
	module, err := modfile.Parse("go.mod", text, nil)
	if err == nil && module.Go == nil {
		err = errors.New("go.mod has no go line; run go mod tidy")
	}
	return module, err
}
