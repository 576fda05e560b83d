package protect

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
)

const goBuiltins = "append cap clear close copy delete len make max min new panic recover true false nil iota error any string int bool"

func (in *inspection) oldGoTests(dir string) []string {
	return slices.DeleteFunc(siblings(in.base, dir), func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
}

func (in *inspection) hasOldGoTests(dir string) bool { return len(in.oldGoTests(dir)) > 0 }

// addsTestMain is false for a TestMain that has only moved within its package.
func (in *inspection) addsTestMain(name string) bool {
	declares := func(source []byte) bool {
		if !bytes.Contains(source, []byte("TestMain")) {
			return false
		}
		file, err := parseGo(source)
		return err == nil && slices.ContainsFunc(file.Decls, func(declaration ast.Decl) bool {
			function, ok := declaration.(*ast.FuncDecl)
			return ok && function.Recv == nil && function.Name.Name == "TestMain"
		})
	}
	return declares(in.read(in.change, name)) &&
		!slices.ContainsFunc(in.oldGoTests(path.Dir(name)), func(old string) bool { return declares(in.read(in.base, old)) })
}

// reachesIntoPackage reports whether a new test file does more than add tests and helpers of its own:
// it runs code at start-up, sets a variable of the package, or declares what other files refer to.
func (in *inspection) reachesIntoPackage(name string) bool {
	file, err := parseGo(in.read(in.change, name))
	if err != nil {
		return false // the package does not build, so the first judgement fails
	}
	declared, startsUp := topLevel(file)
	if startsUp || setsForeignVariable(file) {
		return true
	}
	if len(declared) == 0 {
		return false
	}
	if slices.ContainsFunc(strings.Fields(goBuiltins), func(builtin string) bool { return slices.Contains(declared, builtin) }) {
		return true
	}
	mention := regexp.MustCompile(`\b(?:` + strings.Join(declared, "|") + `)\b`)
	return slices.ContainsFunc(siblings(in.change, path.Dir(name)), func(other string) bool {
		isNewTest := strings.HasSuffix(other, "_test.go") && !exists(in.base, other)
		return path.Ext(other) == ".go" && !isNewTest && mention.Match(in.read(in.change, other))
	})
}

// topLevel lists what a file declares besides tests. A method counts by its receiver's type.
func topLevel(file *ast.File) (names []string, startsUp bool) {
	for _, declaration := range file.Decls {
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				switch name := node.Name.Name; {
				case node.Recv != nil && len(node.Recv.List) > 0:
					names = append(names, rootName(node.Recv.List[0].Type))
				case name == "init":
					startsUp = true
				case !hasAnyPrefix(name, "Test Benchmark Fuzz Example"):
					names = append(names, name)
				}
				return false
			case *ast.ImportSpec:
				startsUp = startsUp || node.Name != nil && node.Name.Name == "_" && node.Path.Value != `"embed"`
			case *ast.TypeSpec:
				names = append(names, node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names = append(names, name.Name)
				}
			case *ast.CallExpr:
				startsUp = true
			}
			return true
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "" }), startsUp
}

// setsForeignVariable looks for an assignment to a name that the file does not declare.
func setsForeignVariable(file *ast.File) bool {
	own := map[string]bool{"_": true}
	var targets []ast.Expr
	declare := func(names ...*ast.Ident) {
		for _, name := range names {
			own[name.Name] = true
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			declare(node.Names...)
		case *ast.ValueSpec:
			declare(node.Names...)
		case *ast.RangeStmt:
			own[rootName(node.Key)], own[rootName(node.Value)] = true, true
		case *ast.IncDecStmt:
			targets = append(targets, node.X)
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				own[rootName(target)] = own[rootName(target)] || node.Tok == token.DEFINE
			}
			targets = append(targets, node.Lhs...)
		}
		return true
	})
	return slices.ContainsFunc(targets, func(target ast.Expr) bool { return !own[rootName(target)] })
}

// rootName is the x of x.y[i], *x or x[T].
func rootName(expression ast.Expr) (name string) {
	if expression == nil {
		return ""
	}
	ast.Inspect(expression, func(node ast.Node) bool {
		if identifier, ok := node.(*ast.Ident); ok && name == "" {
			name = identifier.Name
		}
		return name == ""
	})
	return name
}

func parseGo(source []byte) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", string(source), parser.SkipObjectResolution)
}
