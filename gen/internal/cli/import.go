package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/internal/diff"
	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/importer"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/lint"
	"github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/scaffold"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// importRun is one run of the import command.
type importRun struct {
	dir, name               string
	given                   importer.Settings
	dryRun, force, allNotes bool
	record                  *importer.Record
	// manifest is tenon.yaml with the toolset in it.
	manifest  emit.Files
	out, errs io.Writer
}

func importCommand(dir *string) *cobra.Command {
	var r importRun
	command := &cobra.Command{
		Use: "import [FILE | -- COMMAND...] --toolset NAME", Short: "Make a toolset of an OpenAPI or Swagger document, a tools/list result or a stdio server",
		Long: "Writes spec/NAME. The settings of an API's import are recorded there, so the same command with only\n" +
			"--toolset, and a newer document if it has moved, imports again. A flag that is given replaces its setting.",
		Example: "  tenongen import openapi.yaml --toolset pets --tag store --method get --dry-run\n  tenongen import openapi.yaml --toolset pets --overlay pets.overlay.yaml\n" +
			"  tenongen import --toolset pets\n  tenongen import tools.json --toolset files\n  tenongen import --toolset files -- ./server --stdio",
		RunE: func(cmd *cobra.Command, args []string) error {
			r.dir, r.out, r.errs = *dir, cmd.OutOrStdout(), cmd.ErrOrStderr()
			// A large document is loaded several times over, and collecting more often halves the memory.
			defer debug.SetGCPercent(debug.SetGCPercent(100))
			return r.run(cmd, args)
		},
	}
	flags := command.Flags()
	flags.StringVar(&r.name, "toolset", "", "the toolset's `name`")
	flags.StringSliceVar(&r.given.Operations, "operation", nil, "import these operations or tools; `names` may hold *")
	flags.StringSliceVar(&r.given.Tags, "tag", nil, "import the operations with these `tags`")
	flags.StringSliceVar(&r.given.Paths, "path", nil, "import the operations at these `paths`, such as '/pets*'")
	flags.StringSliceVar(&r.given.Methods, "method", nil, "import only operations with these `methods`")
	flags.StringSliceVar(&r.given.Exclude, "exclude", nil, "leave out the operations with these `names` or paths")
	flags.StringArrayVar(&r.given.Overlays, "overlay", nil, "change the document by this OpenAPI Overlay `file` first")
	flags.StringVar(&r.given.OutputDepth, "output-depth", "", "describe so many `levels` of a response: 0 for none, full, or auto, the default, for as many as suit a client")
	flags.StringVar(&r.given.InputDepth, "input-depth", "", "show a model so many `levels` of a request's body: full, the default, or auto for as many as fit about 16,000 bytes")
	flags.BoolVar(&r.dryRun, "dry-run", false, "write nothing, and show what each tool would cost a model")
	flags.BoolVar(&r.force, "force", false, "replace imported files even if they were edited by hand")
	flags.BoolVar(&r.allNotes, "all-notes", false, "name every place that a note is about")
	return command
}

func (r *importRun) folder() string { return path.Join(project.SpecDir, r.name) }

func (r *importRun) run(cmd *cobra.Command, args []string) (err error) {
	if r.name == "" {
		return usageError{errors.New("--toolset is needed: the name of the new toolset")}
	}
	if err := errors.Join(scaffold.CheckToolsetName(r.name), r.given.Check()); err != nil {
		return usageError{err}
	}
	if r.record, err = importer.ReadRecord(r.dir, r.folder()); err != nil {
		return err
	}
	exists := fmt.Errorf("%s exists already, and nothing is overwritten; delete it or choose another name", r.folder())
	if _, err := os.Stat(filepath.Join(r.dir, r.folder())); err == nil && !r.record.Exists() {
		return exists
	}
	if r.applyFlags(cmd); len(args) == 0 && r.record.Document != "" {
		args = []string{r.record.Document}
	}
	if err := r.record.Check(); err != nil {
		return fmt.Errorf("%s/import.yaml: %w", r.folder(), err)
	}
	document, err := readDocument(cmd, args)
	if err != nil {
		return err
	}
	isAPI := importer.IsAPI(document)
	if !isAPI && r.record.Exists() {
		return exists
	} else if r.record.Document = args[0]; args[0] == "-" {
		r.record.Document = ""
	}
	if r.manifest, err = project.AddToolset(r.dir, r.name); err != nil {
		return err
	}
	toolset, err := importer.Import(r.serverName(), r.name, document, r.record.Settings)
	if err != nil {
		return err
	}
	return r.finish(toolset, isAPI)
}

// applyFlags replaces the recorded settings whose flags were given. An empty value clears one.
func (r *importRun) applyFlags(cmd *cobra.Command) {
	recorded := &r.record.Settings
	for flag, lists := range map[string][2]*[]string{
		"operation": {&recorded.Operations, &r.given.Operations}, "tag": {&recorded.Tags, &r.given.Tags}, "path": {&recorded.Paths, &r.given.Paths},
		"method": {&recorded.Methods, &r.given.Methods}, "exclude": {&recorded.Exclude, &r.given.Exclude}, "overlay": {&recorded.Overlays, &r.given.Overlays},
	} {
		if cmd.Flags().Changed(flag) {
			*lists[0] = slices.DeleteFunc(*lists[1], func(value string) bool { return value == "" })
		}
	}
	recorded.InputDepth, recorded.OutputDepth = cmp.Or(r.given.InputDepth, recorded.InputDepth), cmp.Or(r.given.OutputDepth, recorded.OutputDepth)
}

func (r *importRun) serverName() string {
	for file, data := range r.manifest {
		root, _ := specfile.Parse(file, data) // it has just been read
		return root.Get("name").Str()
	}
	return ""
}

func readDocument(cmd *cobra.Command, args []string) (*tree.Node, error) {
	switch {
	case cmd.ArgsLenAtDash() == 0 && len(cmd.Flags().Args()) > 0:
		return importer.ListTools(cmd.Context(), args, cmd.ErrOrStderr())
	case len(args) != 1:
		return nil, usageError{errors.New("give one file, or a server's command after --")}
	case strings.Contains(args[0], "://"):
		return nil, usageError{errors.New("nothing is fetched; download the document, and give its file")}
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

func (r *importRun) load(files map[string][]byte) (*ir.Model, error) {
	return project.LoadDraft(r.dir, project.Merge(r.manifest, files))
}

func (r *importRun) finish(toolset *importer.Toolset, recorded bool) error {
	settled, err := toolset.Settle(project.SpecDir, func(files map[string][]byte) (*ir.Model, error) { return r.load(r.record.Replacing(files)) })
	if err != nil {
		report(r.errs, err)
		return fmt.Errorf("nothing was imported; if the fault is in %s, correct the source, --exclude the tool, or change an API's with --overlay", r.folder())
	}
	files, model := r.record.Replacing(settled.Files), settled.Model
	kept, conflicts, err := r.record.Edits(settled.Files)
	switch {
	case err != nil:
		return err
	case r.force:
		kept = nil
	case len(conflicts) > 0:
		return fmt.Errorf("nothing was imported, since it would undo edits by hand to %s; move them to an overlay, then give --force", strings.Join(conflicts, ", "))
	case len(kept) > 0:
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return slices.Contains(kept, name) })
		if model, err = r.load(files); err != nil {
			report(r.errs, err)
			return fmt.Errorf("nothing was imported, since it does not fit the edits by hand to %s; move them to an overlay, then give --force", strings.Join(kept, ", "))
		}
	}
	var before *ir.Model
	if r.record.Exists() {
		before, _ = project.Load(r.dir) // a spec that is broken now has nothing to compare with
	}
	if recorded {
		maps.Copy(files, r.record.Files(settled.Files))
	}
	if !r.dryRun {
		if err := r.write(files); err != nil {
			return err
		}
	}
	r.summarize(toolset, model, kept)
	if before != nil {
		r.compare(before, model)
	}
	if !r.dryRun {
		fmt.Fprintln(r.out, "next: go generate ./...")
	}
	return nil
}

func (r *importRun) write(files map[string][]byte) error {
	changes := project.NewChanges(r.dir)
	for name, content := range files {
		if content != nil {
			continue
		}
		if delete(files, name); fileExists(filepath.Join(r.dir, name)) {
			changes.Remove = append(changes.Remove, name)
		}
	}
	changes.Update(project.Merge(r.manifest, files))
	return changes.Apply()
}

func fileExists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (r *importRun) summarize(toolset *importer.Toolset, model *ir.Model, kept []string) {
	imported := model.Toolsets[slices.IndexFunc(model.Toolsets, func(t *ir.Toolset) bool { return t.Folder == r.name })]
	verb, listed := "imported", 5
	if r.dryRun {
		verb = "would import"
		printCosts(r.out, imported)
	}
	if r.allNotes {
		listed = math.MaxInt
	}
	fmt.Fprintf(r.out, "%s %d tools and %d shared schemas into %s\n", verb, toolset.Tools(), toolset.Schemas(), r.folder())
	for _, note := range toolset.Notes(listed) {
		fmt.Fprintln(r.out, "note:", note)
	}
	if len(kept) > 0 {
		fmt.Fprintln(r.out, "kept your edits to", strings.Join(kept, ", "))
	}
	for _, variable := range imported.Environment {
		fmt.Fprintf(r.out, "its handlers read %s: %s\n", variable.Name, variable.Description)
	}
}

// bytesPerToken is about what tokenizers make of JSON Schema and English.
const bytesPerToken = 4

func printCosts(out io.Writer, toolset *ir.Toolset) {
	table, total, outputs := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), 0, 0
	fmt.Fprintln(table, "bytes for the model\t~tokens\toutput schema\ttool\trequest")
	for _, tool := range slices.SortedStableFunc(slices.Values(toolset.Tools), func(a, b *ir.Tool) int { return lint.Bytes(b) - lint.Bytes(a) }) {
		request := "-"
		if tool.Request != nil {
			request = tool.Request.String()
		}
		fmt.Fprintf(table, "%d\t%d\t%d\t%s\t%s\n", lint.Bytes(tool), lint.Bytes(tool)/bytesPerToken, len(tool.OutputSchema), tool.Name, request)
		total, outputs = total+lint.Bytes(tool), outputs+len(tool.OutputSchema)
	}
	fmt.Fprintf(table, "%d\t%d\t%d\tall\n", total, total/bytesPerToken, outputs)
	_ = table.Flush() // a closed output leaves nothing to tell
}

// compare prints what the newer document breaks.
func (r *importRun) compare(before, after *ir.Model) {
	changes, breaks := diff.Compare(before, after), 0
	for _, change := range changes {
		if change.Breaking {
			breaks++
			fmt.Fprintln(r.out, "breaking:", change.Text())
		}
	}
	fmt.Fprintf(r.out, "since the last import: %d breaking and %d safe changes\n", breaks, len(changes)-breaks)
}
