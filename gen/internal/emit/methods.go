package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

// method is one method of a toolset's Handler.
type method struct {
	name, comment string
	params        code
	// result is nil if the method returns only an error.
	result jen.Code
	// infallible marks a method that returns no error.
	infallible bool
	// attaches marks one that returns content blocks after its result.
	attaches bool
}

func (m method) signature() *jen.Statement {
	signature := jen.Id(m.name).Params(append(code{ctxParam()}, m.params...)...)
	switch {
	case m.infallible:
		return signature.Add(m.result)
	case m.attaches:
		return signature.Params(m.result, jen.Index().Add(runtimeName("Content")), jen.Error())
	case m.result == nil:
		return signature.Error()
	}
	return signature.Params(m.result, jen.Error())
}

func (p Project) paramsOf(name string, v ir.Value) code {
	if v.Type == nil {
		return nil
	}
	return code{jen.Id(name).Add(p.goType(v.Type))}
}

func (p Project) toolMethod(tool *ir.Tool) method {
	m := method{
		name: tool.GoName, comment: fmt.Sprintf("%s is the tool %s.\n\n%s", tool.GoName, tool.Name, strings.TrimSpace(tool.Source.Description)) + deprecation(tool.Deprecated, "tool"),
		params: p.paramsOf("in", tool.Input), result: jen.Index().Add(runtimeName("Content")), attaches: tool.Source.Attachments,
	}
	if tool.Output.Type != nil {
		m.result = p.goType(tool.Output.Type)
	}
	return m
}

func (p Project) readMethod(r *ir.Resource) method {
	m := method{
		name: "Read" + r.GoName, comment: fmt.Sprintf("Read%s reads %s.\n\n%s", r.GoName, r.URI, r.Description),
		params: p.paramsOf("params", r.Params), result: runtimeName("Contents"),
	}
	if r.Output.Type != nil {
		m.result = p.goType(r.Output.Type)
	}
	return m
}

func (p Project) promptMethod(prompt *ir.Prompt) method {
	name := "Get" + prompt.GoName + "Prompt"
	return method{
		name: name, comment: fmt.Sprintf("%s is the prompt %s.\n\n%s", name, prompt.Name, prompt.Description),
		params: p.paramsOf("arguments", prompt.Params), result: jen.Index().Add(runtimeName("Message")),
	}
}

func completeMethods(owner string, fields []*ir.Field) []method {
	var methods []method
	for _, field := range fields {
		name := "Complete" + owner + field.GoName
		methods = append(methods, method{
			name: name, comment: fmt.Sprintf("%s lists the values of %s. It may leave out those that do not start with prefix.", name, field.Name),
			params: code{goCode("prefix string")}, result: goCode("[]string"),
		})
	}
	return methods
}

// otherMethods are those of a Handler that are not tools.
func (p Project) otherMethods(t *ir.Toolset) []method {
	var methods []method
	for _, r := range t.Resources {
		if r.Documentation != "" {
			continue
		}
		methods = append(methods, p.readMethod(r))
		if name := "List" + r.GoName + "Resources"; r.Source.List {
			methods = append(methods, method{
				name: name, comment: fmt.Sprintf("%s returns the variables of each resource that fits %s.", name, r.URI), result: jen.Index().Add(p.goType(r.Params.Type)),
			})
		}
		if r.Subscribable {
			methods = append(methods, method{
				name:    "Watch" + r.GoName,
				comment: fmt.Sprintf("Watch%s starts watching %s and returns. Until ctx ends, changed is to be called after each change.", r.GoName, r.URI),
				params:  append(p.paramsOf("params", r.Params), goCode("changed func()")),
			})
		}
		methods = append(methods, completeMethods(r.GoName, r.Complete)...)
	}
	for _, prompt := range t.Prompts {
		if prompt.Template == "" {
			methods = append(methods, p.promptMethod(prompt))
		}
		methods = append(methods, completeMethods(prompt.GoName, prompt.Complete)...)
	}
	if t.Failure != nil {
		methods = append(methods, method{
			name: "Failure", comment: "Failure puts a failed call, invalid arguments included, in the toolset's failure shape.",
			params: code{goCode("failure").Add(runtimeName("Failure"))}, result: p.goType(t.Failure), infallible: true,
		})
	}
	return methods
}
