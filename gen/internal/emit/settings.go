package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// settings writes a toolset's flags and limits.
func (w *writer) settings(t *ir.Toolset) {
	if len(t.Catalog.Flags)+len(t.Catalog.Limits) == 0 {
		return
	}
	f := w.file("settings_gen.go")
	for _, limit := range t.Catalog.Limits {
		name := "Limit" + goname.Suffix(limit.Name)
		declare(f, fmt.Sprintf("%s is the limit %s.\n\n%s", name, limit.Name, limit.Description), jen.Const().Id(name).Op("=").Add(literal(limit.Value)))
	}
	if len(t.Catalog.Flags) > 0 {
		flags(f, t.Catalog.Flags)
	}
}

func flags(f *jen.File, flags []catalog.Flag) {
	var fields, reads code
	for _, flag := range flags {
		name, value := goname.Exported(flag.Name), goCode(fmt.Sprintf("host.Flags[%q]", flag.Name))
		goType, read := jen.String(), goCode("flags."+name+" =").Add(value)
		switch flag.Type {
		case "integer":
			goType, read = jen.Int64(), goCode("flags."+name+", _ =").Qual("strconv", "ParseInt").Call(value, goCode("10, 64"))
		case "duration":
			goType, read = jen.Qual("time", "Duration"), goCode("flags."+name+", _ =").Qual("time", "ParseDuration").Call(value)
		case "boolean":
			goType, read = jen.Bool(), goCode("flags."+name+", _ =").Qual("strconv", "ParseBool").Call(value)
		}
		fields, reads = append(fields, commented("--"+flag.Name+": "+flag.Description, goCode(name).Add(goType))), append(reads, read)
	}
	declare(f, "Flags are the settings from the command line and the environment.", jen.Type().Id("Flags").Struct(fields...))
	declare(f, "ReadFlags returns the host's settings, whose types the runtime has checked.",
		jen.Func().Id("ReadFlags").Params(goCode("host *").Add(runtimeName("Host"))).Id("(flags Flags)").Block(append(reads, jen.Return(goCode("flags")))...))
}
