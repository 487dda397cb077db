package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
)

// forms writes a function for each form that handlers can ask the user to fill in.
func (w *writer) forms(t *ir.Toolset) {
	if len(t.Forms) == 0 {
		return
	}
	f := w.file("forms_gen.go")
	for _, form := range t.Forms {
		declare(f, fmt.Sprintf("Ask%s shows the user message and the form %s. Accepted is false if they declined. "+
			"As with [runtime.Ask], the handler must return an error at once, and is called again with the answer.\n\n%s", form.GoName, form.Source.Name, form.Source.Description),
			jen.Func().Id("Ask"+form.GoName).Params(ctxParam(), goCode("message string")).Params(goCode("values").Add(w.goType(form.Values.Type)), goCode("accepted bool, err error")).Block(
				jen.Return(bind("Ask").Call(goCode("ctx"), str(form.Source.Name), goCode("message"), str(string(form.Requested)), w.decoder(form.Values.Type)))))
	}
}

// errorCodes writes the kinds of failure that a toolset declares.
func (w *writer) errorCodes(t *ir.Toolset) {
	if len(t.Source.Errors) == 0 {
		return
	}
	var constants code
	for _, e := range t.Source.Errors {
		constants = append(constants, commented(e.Description, jen.Id("Err"+goname.Suffix(e.Code)).Add(runtimeName("Code")).Op("=").Add(str(e.Code))))
	}
	declare(w.file("errors_gen.go"), "A handler wraps these in its errors, and [errors.Is] finds them in a [Client]'s.", jen.Const().Defs(constants...))
}
