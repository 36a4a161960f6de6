package grade

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/outline"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// varsFile holds the variables that a scenario sets. Terraform reads such files by name, and the last wins.
const varsFile = "zz-scenario.auto.tfvars"

// decodeFor evaluates one of a scenario's arguments.
func (e *Exercise) decodeFor(variant cty.Value, argument hcl.Expression, into any) error {
	if !course.Given(argument) {
		return nil
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"variant": variant}, Functions: functions}
	if problems := course.ProblemsOf(e.spec.File, gohcl.DecodeExpression(argument, scope, into)); problems != nil {
		return problems[0]
	}
	return nil
}

func (e *Exercise) objectFor(variant cty.Value, argument hcl.Expression) (map[string]cty.Value, error) {
	object := cty.EmptyObjectVal
	if err := e.decodeFor(variant, argument, &object); err != nil {
		return nil, err
	}
	if object.IsNull() || !object.Type().IsObjectType() && !object.Type().IsMapType() {
		return nil, e.faultf(argument.Range(), "write an object here, such as { name = value }")
	}
	return object.AsValueMap(), nil
}

// edit makes a step's changes to the files, and says what they were.
func (p *playing) edit(step *course.Step) (edits []string, err error) {
	var laid map[string]*string
	if err := p.exercise.decodeFor(p.variant, step.Files, &laid); err != nil {
		return nil, err
	}
	layer := course.Below(p.exercise.files, "steps/"+step.Overlay)
	for name, content := range laid {
		layer[name] = course.Deleted
		if content != nil {
			layer[name] = *content
		}
	}
	for _, name := range slices.Sorted(maps.Keys(layer)) {
		if course.IsDeleted(layer[name]) {
			edits = append(edits, "deleted "+name)
		} else {
			edits = append(edits, "wrote "+name)
		}
	}
	vars, err := p.exercise.objectFor(p.variant, step.Vars)
	if err != nil {
		return nil, err
	}
	set, err := p.exercise.objectFor(p.variant, step.Set)
	if err != nil || len(layer)+len(vars)+len(set) == 0 {
		return nil, err
	}
	files := course.Overlay(p.world.Files(), layer)
	edits = append(edits, p.setVars(files, vars)...)
	for _, place := range slices.Sorted(maps.Keys(set)) {
		if setArgument(files, place, set[place]) {
			edits = append(edits, assignment(place, set[place]))
		} else {
			edits = append(edits, "found no block in which to set "+place)
		}
	}
	return edits, p.world.SetFiles(files)
}

func (p *playing) setVars(files course.Files, vars map[string]cty.Value) (edits []string) {
	if len(vars) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		p.vars[name] = assignment(name, vars[name])
		edits = append(edits, "var."+p.vars[name])
	}
	roots := p.exercise.spec.Setup.Roots
	if len(roots) == 0 {
		roots = []string{"."}
	}
	for _, root := range roots {
		files[path.Join(root, varsFile)] = strings.Join(slices.Sorted(maps.Values(p.vars)), "\n") + "\n"
	}
	return edits
}

// placeVariables moves what is reported in varsFile, which learners never see, to the variable's block.
func (p *played) placeVariables(diagnostics []verdict.Diagnostic) {
	for index := range diagnostics {
		d := &diagnostics[index]
		if path.Base(d.File) != varsFile {
			continue
		}
		files := p.world.Files()
		name := ""
		dir := path.Dir(d.File)
		settings, _ := hclsyntax.ParseConfig([]byte(files[d.File]), d.File, hcl.InitialPos)
		arguments, _ := settings.Body.JustAttributes()
		for _, argument := range arguments {
			if argument.Range.Start.Line <= d.Line && d.Line <= argument.Range.End.Line {
				name = argument.Name
				d.Detail += "\n\nThe check set var." + string(argument.Range.SliceBytes(settings.Bytes))
			}
		}
		d.File, d.Line, _ = outline.New(files).Locate(path.Join(dir, "var."+name))
	}
}

func assignment(name string, value cty.Value) string {
	return fmt.Sprintf("%s = %s", name, hclwrite.TokensForValue(value).Bytes())
}

// setArgument sets a place such as aws_instance.web.ami, local.size or modules/web/var.size.default,
// in whichever file has it. A null value removes the argument.
func setArgument(files course.Files, place string, value cty.Value) bool {
	dir, address := path.Split(place)
	parts := strings.Split(address, ".")
	switch parts[0] {
	case "var":
		parts[0] = "variable"
	case "local":
		parts[0] = "locals"
	case "data", "module", "output", "provider", "terraform":
	default:
		parts = slices.Insert(parts, 0, "resource")
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if folder, _ := path.Split(name); folder != dir || path.Ext(name) != ".tf" {
			continue
		}
		file, diagnostics := hclwrite.ParseConfig([]byte(files[name]), name, hcl.InitialPos)
		if !diagnostics.HasErrors() && setBelow(file.Body(), parts, value) {
			files[name] = string(file.Bytes())
			return true
		}
	}
	return false
}

func setBelow(body *hclwrite.Body, parts []string, value cty.Value) bool {
	if len(parts) == 1 {
		if value.IsNull() {
			body.RemoveAttribute(parts[0])
		} else {
			body.SetAttributeValue(parts[0], value)
		}
		return true
	}
	for _, block := range body.Blocks() {
		header := append([]string{block.Type()}, block.Labels()...)
		if len(header) >= len(parts) || !slices.Equal(header, parts[:len(header)]) ||
			block.Type() == "locals" && block.Body().GetAttribute(parts[1]) == nil {
			continue
		}
		if setBelow(block.Body(), parts[len(header):], value) {
			return true
		}
	}
	return false
}
