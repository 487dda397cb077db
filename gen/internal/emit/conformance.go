package emit

import (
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
		return jen.Qual(conformancePath, "For").Call(w.decoder(v.Type), w.encoder(v.Type), str(v.Schema.Exact().JSON()))
	}
	for _, tool := range t.Tools {
		declare(f, "", jen.Func().Id("Test"+tool.GoName+"Conforms").Params(testParam()).Block(
			jen.Qual(conformancePath, "Tool").Add(argumentRows(
				goCode("t,").Qual(w.generatedPath("content"), t.GoName).Op(",").Add(str(tool.Name)), side(tool.Input), side(tool.Output)))))
	}
}
