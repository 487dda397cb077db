package emit

import (
	"fmt"
	"path"

	"github.com/dave/jennifer/jen"
)

// content writes the catalogue as data.
func (o output) content() {
	dir := path.Join(o.Output, "content")
	var toolsets code
	for _, t := range o.Toolsets {
		f := o.newFile(path.Join(dir, t.Name+"_gen.go"), "content", o.specPath(t.Folder))
		declare(f, fmt.Sprintf("%s is the %s toolset's definitions and documentation.", t.GoName, t.Folder), jen.Var().Id(t.GoName).Op("= &").Add(literal(*t.Catalog)))
		toolsets = append(toolsets, goCode(t.GoName))
	}
	f := o.newFile(path.Join(dir, "server_gen.go"), "content", o.File())
	f.PackageComment(commentText("Package content is the server's tool definitions and documentation as plain data. " +
		"It imports no I/O or server package. Start at [Server]."))
	declare(f, "Version is the version of the spec that this content comes from.", jen.Const().Id("Version").Op("=").Add(str(o.Catalog.Version)))
	fields := code{keyed("Name", str(o.Catalog.Name)), keyed("Title", str(o.Catalog.Title)), keyed("Version", goCode("Version")), keyed("Instructions", str(o.Catalog.Instructions))}
	if len(o.Catalog.Icons) > 0 {
		fields = append(fields, keyed("Icons", literal(o.Catalog.Icons)))
	}
	if len(o.Catalog.Flags) > 0 {
		fields = append(fields, keyed("Flags", literal(o.Catalog.Flags)))
	}
	fields = append(fields, keyed("Toolsets", goCode("[]*").Qual(catalogPath, "Toolset").Add(rows(toolsets...))))
	declare(f, "Server is the whole catalogue.", jen.Var().Id("Server").Op("= &").Qual(catalogPath, "Server").Add(rows(fields...)))
}

// wiring gives the main package every toolset, and a test of their examples.
func (o output) wiring() {
	f := o.newFile(path.Join(o.Main, "toolsets_gen.go"), "main", o.File())
	var modules code
	for _, t := range o.Toolsets {
		if f.ImportName(o.handlersPath(t.Folder), t.Name); t.Name != t.Folder {
			f.ImportAlias(o.handlersPath(t.Folder), t.Name)
		}
		modules = append(modules, str(t.Folder).Op(":").Qual(o.handlersPath(t.Folder), "New"))
	}
	declare(f, "server joins the catalogue to each toolset's handlers.", jen.Func().Id("server()").Add(runtimeName("Server")).Block(
		jen.Return(runtimeName("Server").Add(rows(
			keyed("Catalog", jen.Qual(o.generatedPath("content"), "Server")),
			keyed("Modules", jen.Map(jen.String()).Add(runtimeName("Constructor")).Add(rows(modules...))),
		)))))

	test := o.newFile(path.Join(o.Main, "toolsets_gen_test.go"), "main", o.File())
	declare(test, "setUpExample may be set by the init function of a hand-written test file. Without it, writes are only decoded.",
		jen.Var().Id("setUpExample").Qual(runtimetestPath, "SetUp"))
	declare(test, "", jen.Func().Id("TestSpecExamples").Params(testParam()).Block(jen.Qual(runtimetestPath, "RunExamples").Call(goCode("t, server(), setUpExample"))))
}

func testParam() *jen.Statement { return goCode("t *").Qual("testing", "T") }
