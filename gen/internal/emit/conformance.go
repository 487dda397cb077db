package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/tree"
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

// literalsTest writes a test of the defaults and examples that the engineer's own types have to read, which the generator cannot run.
func (w *writer) literalsTest() {
	var checks code
	check := func(what string, t *ir.Type, value *tree.Node) {
		if converts(t, map[*ir.Type]bool{}) {
			checks = append(checks, jen.Qual(conformancePath, "Literal").Call(goCode("t"), str(what), str(value.JSON()), w.decoder(t)))
		}
	}
	for _, t := range w.pkg.Types {
		for _, example := range t.Examples() {
			check("an example of "+t.Name, t, example)
		}
		for _, field := range t.Fields {
			if field.Default != nil {
				check("the default of "+t.Name+"."+field.GoName, field.Type, field.Default)
			}
		}
	}
	if len(checks) > 0 {
		declare(w.file("literals_gen_test.go"), "", jen.Func().Id("TestOwnTypesReadTheSpec").Params(testParam()).Block(checks...))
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
