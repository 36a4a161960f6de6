package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const modulePath = "github.com/tfdojo/tfdojo/"

// constantsOf lists the quoted values of the constants that a type of this module has. Reflection cannot see them,
// so it reads the package's source.
func (g *generator) constantsOf(t reflect.Type) []string {
	folder, own := strings.CutPrefix(t.PkgPath(), modulePath)
	if !own {
		return nil
	}
	names, _ := filepath.Glob(filepath.Join(g.root, folder, "*.go")) // Only a malformed pattern fails.
	var values []string
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			g.errs = append(g.errs, err)
			continue
		}
		values = append(values, literalsIn(file, t.Name())...)
	}
	slices.Sort(values)
	return values
}

// literalsIn finds each value that is declared as in `Name TypeName = "value"`.
func literalsIn(file *ast.File, typeName string) []string {
	var values []string
	for node := range ast.Preorder(file) {
		spec, isValue := node.(*ast.ValueSpec)
		if !isValue || len(spec.Values) != 1 {
			continue
		}
		declared, isNamed := spec.Type.(*ast.Ident)
		literal, isLiteral := spec.Values[0].(*ast.BasicLit)
		if isNamed && isLiteral && declared.Name == typeName {
			values = append(values, literal.Value)
		}
	}
	return values
}
