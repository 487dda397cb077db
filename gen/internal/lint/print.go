package lint

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/manual"
)

// Print writes the report as text, as JSON, or as GitHub workflow annotations.
func (r Report) Print(w io.Writer, format string) error {
	if format == "json" {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	if err := r.Findings.Print(w, format); err != nil || format != "text" || len(r.Costs) == 0 {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(r.Findings) > 0 {
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "toolset\ttool\tbytes for the model\toutput schema")
	total := 0
	for _, cost := range r.Costs {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\n", cost.Toolset, cost.Tool, cost.Bytes, cost.OutputSchemaBytes)
		total += cost.Bytes
	}
	fmt.Fprintf(table, "all\t%d\t%d\n", len(r.Costs), total)
	return table.Flush()
}

// Manual returns the page that describes the rules.
func Manual() string {
	var rows [][]string
	for _, r := range rules {
		rows = append(rows, []string{manual.Code(r.id), string(r.severity), r.about, r.reason, r.fix})
	}
	return "<!-- " + emit.Marker + " lint --rules. DO NOT EDIT. -->\n\n" + `# Lint rules

` + "`tenongen lint`" + ` checks the schemas as they are advertised, and exits 1 on an error. It also prints what each tool
costs a model: the bytes of its name, description and input schema. ` + "`--format`" + ` is text, json or github.

To silence a rule, give the reason in a tool's file, in toolset.yaml or in tenon.yaml; or on one schema, for it and all within it:

` + "```yaml" + `
lint:
  ignore: {schema-size: The union is the point of this tool.}
input:
  type: object
  properties:
    parent: {type: [string, "null"], x-lint-ignore: {type-list: Null means no parent.}}
` + "```\n\n" + manual.Table([]string{"Rule", "Severity", "Finds", "Why", "Fix"}, rows)
}
