package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

// conformance writes a test of each tool's decoders against other validators.
func (w *writer) conformance(t *ir.Toolset) {
	if len(t.Tools) == 0 {
		return
	}
	f := w.file("conformance_gen_test.go")
	side := func(v ir.Value) *jen.Statement {
		if v.Type == nil {
			return jen.Nil()
		}
		pair := jen.Qual(conformancePath, "For").Call(w.decoder(v.Type), w.encoder(v.Type), str(v.Schema.Exact().JSON()))
		if converts(v.Type, map[*ir.Type]bool{}) {
			pair.Dot("Converting").Call()
		}
		return pair
	}
	for _, tool := range t.Tools {
		declare(f, "", jen.Func().Id("Test"+tool.GoName+"Conforms").Params(testParam()).Block(
			jen.Qual(conformancePath, "Tool").Add(argumentRows(
				goCode("t,").Qual(w.generatedPath("content"), t.GoName).Op(",").Add(str(tool.Name)), side(tool.Input), side(tool.Output)))))
	}
}

// converts reports whether a type holds one of the engineer's own.
func converts(t *ir.Type, seen map[*ir.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	return t.Kind == ir.Custom || converts(t.Elem, seen) ||
		slices.ContainsFunc(t.Fields, func(f *ir.Field) bool { return converts(f.Type, seen) }) ||
		slices.ContainsFunc(t.Variants, func(v *ir.Variant) bool { return converts(v.Type, seen) })
}
