package editor

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

func TestKeywordsAreOfferedWhereTheyAreValid(t *testing.T) {
	const (
		instance    = "resource \"aws_instance\" \"a\" {\n"
		lifecycle   = instance + "lifecycle {\n"
		provisioner = "provisioner \"local-exec\" {\n"
		variable    = "variable \"a\" {\n"
		local       = "locals {\n a = "
	)
	type list = []string
	for _, test := range []struct {
		text              string
		offered, withheld list
	}{
		{instance + "monitoring = t‸", list{"true", "false", "null", "alltrue"}, list{"string", "all", "for", "in", "if", "self"}},
		{instance + "monitoring = var.‸", list{"size"}, list{"true"}},
		{
			variable + "type = s‸",
			list{"string", "number", "bool", "any", "list", "map", "set", "object", "tuple"},
			list{"tostring", "optional", "true"},
		},
		{variable + "type = map(list(s‸", list{"string"}, list{"optional"}},
		{variable + "type = object({\n a = o‸", list{"optional", "object"}, list{"true"}},
		{variable + "type = object({\n a = bool # why\n s‸", nil, list{"string", "optional"}},
		{variable + "type = object({ a = optional(b‸", list{"bool"}, list{"true", "optional"}},
		{variable + "type = object({ a = optional(bool, t‸", list{"true", "null"}, list{"tuple"}},
		{variable + "sensitive = t‸", list{"true", "false"}, list{"null", "alltrue"}},
		{instance + "provisioner \"file\" {\n connection {\n type = s‸", list{"self"}, list{"string"}},
		{lifecycle + "ignore_changes = a‸", list{"all"}, list{"alltrue", "ami"}},
		{lifecycle + "ignore_changes = [tags, a‸", list{"ami"}, list{"all", "var"}},
		{instance + provisioner + "when = d‸", list{"create", "destroy"}, list{"data", "fail"}},
		{instance + provisioner + "on_failure = c‸", list{"continue", "fail"}, list{"create", "concat"}},
		{"removed {\n" + provisioner + "when = d‸", list{"destroy"}, list{"create"}},
		{local + "[f‸", list{"for", "false", "format"}, list{"in", "if"}},
		{local + "{\n # why\n f‸", list{"for"}, list{"false"}},
		{local + "[1, f‸", list{"false"}, list{"for"}},
		{local + "var.size[f‸", list{"floor"}, list{"for"}},
		{local + "[for i‸", nil, list{"in", "index"}},
		{local + "[for k, i‸", nil, list{"in", "index"}},
		{local + "[for k, v i‸", list{"in"}, list{"if", "index"}},
		{local + "[for v in v‸", list{"var"}, list{"v", "in"}},
		{local + "[for v in [f‸", list{"for"}, list{"v"}},
		{local + "[for v in var.size i‸", nil, list{"if", "in"}},
		{local + "{ for k, v in var.size : k => upper(v‸", list{"k", "v", "var"}, list{"if"}},
		{local + "{\n for k, v in var.size : k => upper(v)\n i‸", list{"if"}, list{"in", "index"}},
		{local + "[for v in var.size : v if t‸", list{"true", "v"}, list{"if"}},
		{local + "\"%{ e‸", list{"if", "else", "endif", "for", "endfor"}, list{"element"}},
		{local + "<<E\n%{ for v i‸", list{"in"}, list{"index"}},
		{local + "<<E\nt‸", nil, list{"true"}},
	} {
		got := labels(Complete(at(test.text)))
		for _, word := range test.offered {
			if !slices.Contains(got, word) {
				t.Errorf("%s\n%q is not offered", test.text, word)
			}
		}
		for _, word := range test.withheld {
			if slices.Contains(got, word) {
				t.Errorf("%s\n%q is offered", test.text, word)
			}
		}
	}
}

func TestOtherFilesAreOfferedKeywordsOnlyIfHCL(t *testing.T) {
	for _, test := range []struct {
		file, text string
		want       []string
	}{
		{"terraform.tfvars", "public = t", []string{"true", "false", "null"}},
		{"terraform.tfvars", "r", nil},
		{"check.yml", "run: terraform init -input=f", nil},
		{"runbook.sh", "ready=t", nil},
		{"a.tftest.hcl", "run \"a\" {\n command = p", []string{"plan", "apply"}},
	} {
		request := protocol.Request{File: test.file, Files: map[string]string{test.file: test.text}, Offset: len(test.text)}
		if got := labels(Complete(request)); !slices.Equal(got, test.want) {
			t.Errorf("%s\ngot %q, want %q", test.text, got, test.want)
		}
	}
}

func TestEveryKeywordInTheCoursesSolutionsIsOfferedAsItIsTyped(t *testing.T) {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{
		"true", "false", "null", "string", "number", "bool", "any", "list", "map", "set", "object", "tuple", "optional",
		"all", "for", "in", "if", "endfor", "endif", "self", "each", "count", "create", "destroy", "continue", "fail",
	}
	seen := 0
	for _, exercise := range builtin.Exercises {
		for name, text := range course.Below(exercise.Files(), "solution") {
			if !isConfiguration(name) {
				continue
			}
			tokens := lex(text)
			for index, token := range tokens {
				word := string(token.Bytes)
				if token.Type != hclsyntax.TokenIdent || !slices.Contains(wanted, word) || isOwnName(tokens, index) {
					continue
				}
				seen++
				typed := text[:token.Range.End.Byte]
				request := protocol.Request{File: name, Files: map[string]string{name: typed}, Offset: toUnits(typed, len(typed))}
				if !slices.Contains(labels(Complete(request)), word) {
					t.Errorf("%s, %s: not offered at the end of %q", exercise.ID, name, typed[strings.LastIndexByte(typed, '\n')+1:])
				}
			}
		}
	}
	if seen == 0 {
		t.Fatal("the solutions hold no keyword")
	}
}

// isOwnName reports whether a word is an attribute or a key, which may be spelt like a keyword.
func isOwnName(tokens hclsyntax.Tokens, index int) bool {
	return index > 0 && tokens[index-1].Type == hclsyntax.TokenDot || tokens[index+1].Type == hclsyntax.TokenEqual
}
