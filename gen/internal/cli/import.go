package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/importer"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/scaffold"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

func importCommand(dir *string) *cobra.Command {
	var name string
	var selection importer.Selection
	command := &cobra.Command{
		Use: "import (FILE | -- COMMAND...) --toolset NAME", Short: "Make a toolset of a tools/list result, a stdio server or an OpenAPI 3 document",
		Example: "  tenongen import tools.json --toolset files\n  tenongen import --toolset files -- ./server --stdio\n" +
			"  tenongen import openapi.yaml --toolset pets --operation 'list*' --tag store",
		RunE: func(cmd *cobra.Command, args []string) error {
			if name == "" {
				return usageError{errors.New("--toolset is needed: the name of the new toolset")}
			}
			if err := scaffold.CheckToolsetName(name); err != nil {
				return usageError{err}
			}
			if _, err := os.Stat(filepath.Join(*dir, project.SpecDir, name)); err == nil {
				return fmt.Errorf("%s/%s exists already, and nothing is overwritten; delete it or choose another name", project.SpecDir, name)
			}
			document, err := readDocument(cmd, args)
			if err != nil {
				return err
			}
			toolset, err := importer.Import(name, document, selection)
			if err != nil {
				return err
			}
			return writeToolset(*dir, name, toolset, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	command.Flags().StringVar(&name, "toolset", "", "the new toolset's `name`")
	command.Flags().StringSliceVar(&selection.Names, "operation", nil, "import only these operations or tools; `names` may hold *")
	command.Flags().StringSliceVar(&selection.Tags, "tag", nil, "import only the operations with these `tags`")
	return command
}

func readDocument(cmd *cobra.Command, args []string) (*tree.Node, error) {
	switch {
	case cmd.ArgsLenAtDash() == 0 && len(args) > 0:
		return importer.ListTools(cmd.Context(), args, cmd.ErrOrStderr())
	case len(args) != 1:
		return nil, usageError{errors.New("give one file, or a server's command after --")}
	}
	read := os.ReadFile
	if args[0] == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(cmd.InOrStdin()) }
	}
	data, err := read(args[0])
	if err != nil {
		return nil, err
	}
	return specfile.Parse(args[0], data)
}

func writeToolset(dir, name string, toolset *importer.Toolset, out, errs io.Writer) error {
	manifest, err := project.AddToolset(dir, name)
	if err != nil {
		return err
	}
	var model *ir.Model
	files, err := toolset.Settle(project.SpecDir, func(files map[string][]byte) (err error) {
		model, err = project.LoadDraft(dir, project.Merge(manifest, files))
		return err
	})
	if err != nil {
		report(errs, err)
		return fmt.Errorf("nothing was imported; if the fault is in %s/%s, mend the source, or choose the other tools with --operation", project.SpecDir, name)
	}
	changes := project.NewChanges(dir)
	changes.Update(project.Merge(manifest, files))
	if err := changes.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(out, "imported %d tools and %d shared schemas into %s/%s\n", toolset.Tools(), len(files)-toolset.Tools()-1, project.SpecDir, name)
	for _, note := range toolset.Notes() {
		fmt.Fprintln(out, "note:", note)
	}
	imported := model.Toolsets[slices.IndexFunc(model.Toolsets, func(t *ir.Toolset) bool { return t.Folder == name })]
	for _, variable := range emit.APIVariables(name, imported.Source.API) {
		fmt.Fprintln(out, "its handlers read", variable)
	}
	fmt.Fprintln(out, "next: go generate ./...")
	return nil
}
