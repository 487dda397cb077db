package emit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
)

// Scaffold returns the first hand-written files of a toolset: its module, and a handler for everything that says "not implemented".
func Scaffold(p Project, t *ir.Toolset) (Files, error) {
	o := output{p, map[string]*jen.File{}}
	f := o.handwritten(t, "module.go")
	f.PackageComment(fmt.Sprintf("// Package %s implements the %s toolset.", t.Name, t.Folder))
	fields, handler := code{}, goCode("&handler{}")
	if api := o.generatedPath(t.Folder); slices.ContainsFunc(t.Tools, callsAPI) {
		fields, handler = code{jen.Qual(api, "API")}, goCode("&handler").Values(keyed("API", jen.Qual(api, "NewAPI").Call()))
	}
	declare(f, "handler holds what the tools depend on.", jen.Type().Id("handler").Struct(fields...))
	declare(f, "New returns the toolset's module. It runs at every start, so open files and connections at first use, not here.",
		jen.Func().Id("New").Params(goCode("host *").Add(runtimeName("Host"))).Params(runtimeName("Module"), jen.Error()).Block(
			jen.Return(runtimeName("Module").Values(keyed("Table", jen.Qual(o.generatedPath(t.Folder), "Bind").Call(handler))), jen.Nil())))
	for _, m := range p.otherMethods(t) {
		stub(f, "*handler", m, m.name)
	}
	for _, tool := range t.Tools {
		if !callsAPI(tool) {
			o.toolStub(t, tool, "*handler")
		}
	}
	return o.render()
}

// MethodNames lists the methods of a toolset's Handler.
func (p Project) MethodNames(t *ir.Toolset) (names []string) {
	for _, tool := range t.Tools {
		names = append(names, tool.GoName)
	}
	for _, m := range p.otherMethods(t) {
		names = append(names, m.name)
	}
	return names
}

// Stubs returns a file for each method that is not written yet, as a method of receiver.
func Stubs(p Project, t *ir.Toolset, receiver string, written map[string]bool) (Files, error) {
	o := output{p, map[string]*jen.File{}}
	for _, tool := range t.Tools {
		if !written[tool.GoName] && !callsAPI(tool) {
			o.toolStub(t, tool, receiver)
		}
	}
	for _, m := range p.otherMethods(t) {
		if !written[m.name] {
			stub(o.handwritten(t, goname.File(m.name, "_")+"_handler.go"), receiver, m, m.name)
		}
	}
	return o.render()
}

// ScaffoldTool returns a handler for one tool, as a method of receiver, and its test.
func ScaffoldTool(p Project, t *ir.Toolset, tool *ir.Tool, receiver string) (Files, error) {
	o := output{p, map[string]*jen.File{}}
	o.toolStub(t, tool, receiver)
	api := o.generatedPath(t.Folder)
	server := runtimeName("Server").Add(rows(
		keyed("Catalog", jen.Qual(o.generatedPath("content"), "Server")),
		keyed("Modules", jen.Map(jen.String()).Add(runtimeName("Constructor")).Values(str(t.Folder).Op(":").Id("New")))))
	declare(o.handwritten(t, toolFile(tool)+"_test.go"), "", jen.Func().Id("Test"+tool.GoName).Params(testParam()).Block(
		goCode("client :=").Qual(api, "NewClient").Call(jen.Qual(runtimetestPath, "Start").Call(goCode("t"), server)),
		goCode("_, err := client."+tool.GoName).Call(goCode("t.Context()"), o.goType(tool.Input.Type).Values()),
		jen.Comment("Once the tool is written, check its result instead."),
		jen.If(goCode("!").Qual("errors", "Is").Call(goCode("err"), runtimeName("ErrNotImplemented"))).Block(
			call("t.Fatalf", str("got %v, want the stub's error"), goCode("err"))),
	))
	return o.render()
}

// toolFile ends in a word of its own, since Go gives a meaning to endings such as _test and _windows.
func toolFile(tool *ir.Tool) string { return goname.File(tool.GoName, "_") + "_tool" }

func (o output) handwritten(t *ir.Toolset, name string) *jen.File {
	f := o.newFile(path.Join(o.Handlers, t.Folder, name), t.Name, "")
	f.ImportAlias(o.generatedPath(t.Folder), "api")
	return f
}

func (o output) toolStub(t *ir.Toolset, tool *ir.Tool, receiver string) {
	stub(o.handwritten(t, toolFile(tool)+".go"), receiver, o.toolMethod(tool), tool.Name)
}

func stub(f *jen.File, receiver string, m method, subject string) {
	failure := jen.Qual("fmt", "Errorf").Call(str(strings.ReplaceAll(subject, "%", "%%")+": %w"), runtimeName("ErrNotImplemented"))
	body := code{jen.Return(failure)}
	if m.infallible {
		body = code{jen.Comment("Fill this in from failure.Message."), jen.Var().Id("out").Add(m.result), jen.Return(goCode("out"))}
	} else if m.attaches {
		body = code{jen.Var().Id("out").Add(m.result), jen.Return(goCode("out, nil"), failure)}
	} else if m.result != nil {
		body = code{jen.Var().Id("out").Add(m.result), jen.Return(goCode("out"), failure)}
	}
	declare(f, "", jen.Func().Params(goCode("h "+receiver)).Add(m.signature()).Block(body...))
}
