package grade

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
)

// uses is what some expressions refer to, directly or through locals.
type uses struct {
	// paths are the references, as far as they are constant: release, deploy, state, aws_instance.web.
	paths [][]string
	// locals are in the order in which they can be evaluated.
	locals []string
	// names holds every word that follows a dot.
	names []string
}

func usesOf(spec *course.Spec, expressions ...hcl.Expression) *uses {
	found := &uses{}
	entered := map[string]bool{}
	var add func(hcl.Expression)
	add = func(expression hcl.Expression) {
		names, toDid := survey(expression)
		found.names = append(found.names, names...)
		for _, traversal := range expression.Variables() {
			path := constantPath(traversal)
			if len(path) == 2 && spec.Scenario(path[0]) != nil && slices.Contains(toDid, traversal.SourceRange()) {
				for _, field := range fieldsForDid {
					found.paths = append(found.paths, []string{path[0], path[1], field})
				}
				continue
			}
			found.paths = append(found.paths, path)
			if len(path) > 1 && path[0] == "local" && spec.Locals[path[1]] != nil && !entered[path[1]] {
				entered[path[1]] = true
				add(spec.Locals[path[1]])
				found.locals = append(found.locals, path[1])
			}
		}
	}
	for _, expression := range expressions {
		add(expression)
	}
	return found
}

// References lists what expressions refer to, through locals too, as far as each path is constant.
func References(spec *course.Spec, expressions ...hcl.Expression) [][]string {
	return usesOf(spec, expressions...).paths
}

func constantPath(traversal hcl.Traversal) []string {
	path := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		if attribute, named := step.(hcl.TraverseAttr); named {
			path = append(path, attribute.Name)
		} else if index, keyed := step.(hcl.TraverseIndex); keyed && index.Key.Type() == cty.String {
			path = append(path, index.Key.AsString())
		} else {
			break
		}
	}
	return path
}

// survey lists the words that follow a dot, and where a step is handed straight to `did`.
func survey(expression hcl.Expression) (names []string, toDid []hcl.Range) {
	root, written := expression.(hclsyntax.Node)
	if !written {
		return nil, nil
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		var traversal hcl.Traversal
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			traversal = node.Traversal[1:]
		case *hclsyntax.RelativeTraversalExpr:
			traversal = node.Traversal
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "did" && len(node.Args) > 0 {
				toDid = append(toDid, node.Args[0].Range())
			}
		}
		for _, step := range traversal {
			if attribute, named := step.(hcl.TraverseAttr); named {
				names = append(names, attribute.Name)
			}
		}
		return nil
	})
	return names, toDid
}

// steps lists the ids of the steps of scenario that are referred to, in their order.
func (u *uses) steps(scenario *course.Scenario) []string {
	var ids []string
	for _, step := range scenario.Steps {
		if slices.ContainsFunc(u.paths, func(path []string) bool {
			return path[0] == scenario.ID && (len(path) == 1 || path[1] == step.ID)
		}) {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// addTo records what must be converted. Where a whole step is passed around, that is each of its
// fields that the expressions name anywhere, and those that `did` reads.
func (u *uses) addTo(want wanted, spec *course.Spec) {
	for _, path := range u.paths {
		scenario := spec.Scenario(path[0])
		if scenario == nil || len(path) > 2 {
			want.add(path...)
			continue
		}
		for _, step := range (&uses{paths: [][]string{path}}).steps(scenario) {
			for _, field := range slices.Concat(u.names, fieldsForDid) {
				want.add(scenario.ID, step, field)
			}
		}
	}
}
