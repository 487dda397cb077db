package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/ir"
)

// Handlers is what a toolset's hand-written package has already.
type Handlers struct {
	// Receiver is the type that implements the toolset, as a method is declared on it, or empty if there is none.
	Receiver string
	// Inherits says that it may get methods from another package.
	Inherits bool
	Methods  map[string]bool
}

// ReadHandlers looks through the Go files in dir for the methods that a toolset needs.
func ReadHandlers(dir string, needed []string) Handlers {
	h := Handlers{Methods: map[string]bool{}}
	uses, types := map[string]int{}, map[string]ast.Expr{}
	entries, _ := os.ReadDir(dir) // a missing folder holds none
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.IndexAny(name, "._") == 0 {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return Handlers{} // the method may be in what could not be read
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				types[node.Name.Name] = node.Type
			case *ast.FuncDecl:
				if node.Recv != nil && len(node.Recv.List) == 1 && slices.Contains(needed, node.Name.Name) {
					h.Methods[node.Name.Name] = true
					uses[gotypes.ExprString(node.Recv.List[0].Type)]++
				}
			}
		}
	}
	receiver := "*handler"
	for _, candidate := range slices.Sorted(maps.Keys(uses)) {
		if uses[candidate] > uses[receiver] {
			receiver = candidate
		}
	}
	if declared := types[strings.TrimPrefix(receiver, "*")]; declared != nil {
		h.Receiver, h.Inherits = receiver, embedsForeign(declared)
	}
	return h
}

// embedsForeign reports whether a type may have handlers that another package declares, which a stub would hide.
func embedsForeign(t ast.Expr) bool {
	structure, ok := t.(*ast.StructType)
	return ok && slices.ContainsFunc(structure.Fields.List, func(field *ast.Field) bool {
		name := gotypes.ExprString(field.Type)
		return field.Names == nil && strings.Contains(name, ".") && !strings.HasPrefix(name, "sync.") && !strings.HasSuffix(name, ".API")
	})
}

// addStubs plans a file for each method that a toolset's package lacks.
func (c *Changes) addStubs(p emit.Project, t *ir.Toolset) error {
	h := ReadHandlers(c.path(path.Join(p.Handlers, t.Folder)), p.MethodNames(t))
	if h.Receiver == "" || h.Inherits {
		return nil
	}
	stubs, err := emit.Stubs(p, t, h.Receiver, h.Methods)
	for name, content := range stubs {
		for _, free := range []string{name, strings.TrimSuffix(name, ".go") + "_stub.go"} {
			if _, err := os.Lstat(c.path(free)); err != nil {
				c.Write[free] = content
				break
			}
		}
	}
	return err
}
