package emit

import (
	"path"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

// writer writes one package.
type writer struct {
	output
	pkg *ir.Package
	// helpers are the unexported declarations that decoders and encoders have asked for.
	helpers           code
	taken             map[string]bool
	checks            map[*schema.Schema]string
	shapes            map[*schema.Schema]string
	patterns, formats map[string]string
	decoders          map[*ir.Type]string
	encoders          map[*ir.Type]string
}

func (o output) newPackage(pkg *ir.Package) *writer {
	return &writer{
		output: o, pkg: pkg, taken: map[string]bool{}, checks: map[*schema.Schema]string{},
		shapes: map[*schema.Schema]string{}, formats: map[string]string{},
		patterns: map[string]string{}, decoders: map[*ir.Type]string{}, encoders: map[*ir.Type]string{},
	}
}

func (w *writer) file(name string) *jen.File {
	return w.newFile(path.Join(w.Output, w.pkg.Folder, name), w.pkg.Name, w.specPath(w.pkg.Folder))
}

// private returns an unused name for a helper. Nothing outside can see it, so a counter does no harm.
func (w *writer) private(name string) string {
	unused := name
	for n := 2; w.taken[unused]; n++ {
		unused = name + strconv.Itoa(n)
	}
	w.taken[unused] = true
	return unused
}

func (w *writer) models() {
	if len(w.pkg.Types) == 0 {
		return
	}
	types, decoders, encoders := w.file("types_gen.go"), w.file("decode_gen.go"), w.file("encode_gen.go")
	for _, t := range w.pkg.Types {
		w.declareType(types, t)
		w.declareDecoder(decoders, t)
		w.declareEncoder(encoders, t)
	}
	w.literalsTest()
}

func (w *writer) finish() {
	if len(w.helpers) == 0 {
		return
	}
	f := w.file("rules_gen.go")
	for _, helper := range w.helpers {
		declare(f, "", helper)
	}
}

// qualified names something that is declared beside a named type.
func (p Project) qualified(t *ir.Type, name string) *jen.Statement {
	return jen.Qual(p.generatedPath(t.Package.Folder), name)
}

var scalarTypes = map[ir.Kind]string{ir.String: "string", ir.Bool: "bool", ir.Int: "int64", ir.Uint: "uint64", ir.Float: "float64"}

func (p Project) goType(t *ir.Type) *jen.Statement {
	switch t.Kind {
	case ir.Raw:
		return jen.Qual("encoding/json", "RawMessage")
	case ir.Number:
		return jen.Qual("encoding/json", "Number")
	case ir.Custom:
		if t.GoType.Path == "" {
			return goCode(t.GoType.Name)
		}
		return jen.Qual(t.GoType.Path, t.GoType.Name)
	case ir.Array:
		return jen.Index().Add(p.goType(t.Elem))
	case ir.Map:
		return jen.Map(jen.String()).Add(p.goType(t.Elem))
	case ir.Nullable:
		if t.Elem.Kind == ir.Union {
			return p.goType(t.Elem)
		}
		return jen.Op("*").Add(p.goType(t.Elem))
	case ir.Enum, ir.Struct, ir.Union:
		return p.qualified(t, t.Name)
	}
	return goCode(scalarTypes[t.Kind])
}

func (p Project) fieldType(f *ir.Field) *jen.Statement {
	switch {
	case f.Pointer():
		return jen.Op("*").Add(p.goType(f.Type))
	case isOpt(f):
		return codec("Opt").Types(p.goType(f.Type))
	}
	return p.goType(f.Type)
}

// isOpt reports whether a field can be absent as well as null.
func isOpt(f *ir.Field) bool { return !f.Required && f.Type.Kind == ir.Nullable }
