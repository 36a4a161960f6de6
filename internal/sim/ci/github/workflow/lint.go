package workflow

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v4"
)

// Finding is a fault in a workflow file.
type Finding struct {
	// Severity is "error" where GitHub would refuse the file, and otherwise "warning".
	Severity string `json:"severity"`
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
}

// The rules for files that GitHub may accept and the lab does not.
const (
	RuleAlias = "yaml-alias"
	RuleSize  = "size"
)

const (
	maxBytes = 128 << 10
	// maxBrackets bounds the depth to which the expression parser can recurse.
	maxBrackets = 2_000
)

// Parse reads a workflow. It is nil if any finding is an error.
func Parse(source string) (*Workflow, []Finding) {
	parsed, findings := parse(source)
	nameDamage(source, findings)
	return parsed, findings
}

func (f Finding) isError() bool { return f.Severity == "error" }

func parse(source string) (*Workflow, []Finding) {
	root, findings := load(source)
	if root == nil {
		return nil, findings
	}
	findings = lint(source)
	if slices.ContainsFunc(findings, Finding.isError) {
		return nil, findings
	}
	parsed := &Workflow{}
	if err := root.Decode(parsed); err != nil {
		return nil, yamlFault(err)
	}
	if faults := parsed.checkQueues(); faults != nil {
		return nil, faults
	}
	return parsed, append(findings, parsed.checkSetupInputs()...)
}

func refusal(rule string, line, column int, message string) []Finding {
	return []Finding{{Severity: "error", Rule: rule, Message: message, Line: line, Column: column}}
}

func yamlFault(err error) []Finding {
	line := 1
	if found := regexp.MustCompile(`line (\d+)`).FindStringSubmatch(err.Error()); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	return refusal("syntax-check", line, 1, "could not parse as YAML: "+strings.TrimPrefix(err.Error(), "yaml: "))
}

// load reads YAML. It refuses aliases, which actionlint would expand without limit.
func load(source string) (*yaml.Node, []Finding) {
	if len(source) > maxBytes || strings.Count(source, "(")+strings.Count(source, "[")+strings.Count(source, "!") > maxBrackets {
		return nil, refusal(RuleSize, 1, 1, fmt.Sprintf("a workflow may hold at most %d KiB and %d brackets", maxBytes>>10, maxBrackets))
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		return nil, yamlFault(err)
	}
	if alias := firstAlias(&root); alias != nil {
		return nil, refusal(RuleAlias, alias.Line, alias.Column,
			fmt.Sprintf("the YAML alias *%s is not simulated; write its value out in full", alias.Value))
	}
	return &root, nil
}

func firstAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node
	}
	for _, child := range node.Content {
		if alias := firstAlias(child); alias != nil {
			return alias
		}
	}
	return nil
}

func lint(source string) []Finding {
	// With no shellcheck or pyflakes named, and under this file name, actionlint leaves the host alone.
	linter, err := actionlint.NewLinter(io.Discard, &actionlint.LinterOptions{Oneline: true, WorkingDir: "/"})
	var faults []*actionlint.Error
	if err == nil {
		faults, err = linter.Lint("<stdin>", []byte(source), nil)
	}
	if err != nil {
		return refusal("syntax-check", 1, 1, err.Error())
	}
	var findings []Finding
	for _, fault := range faults {
		// GitHub added concurrency.queue after this actionlint was released.
		if strings.HasPrefix(fault.Message, `unexpected key "queue" for "concurrency"`) {
			continue
		}
		findings = append(findings, Finding{
			Severity: severity(fault), Rule: fault.Kind, Message: fault.Message,
			Line: max(fault.Line, 1), Column: max(fault.Column, 1),
		})
	}
	return findings
}

// severity tells the faults for which GitHub refuses a file from those with which it runs.
func severity(fault *actionlint.Error) string {
	fatal := slices.Contains([]string{"syntax-check", "job-needs", "id", "events", "permissions"}, fault.Kind)
	if fault.Kind == "expression" {
		fatal = slices.ContainsFunc([]string{
			"while lexing", "while parsing", "parser did not reach", "undefined variable", "undefined function",
			"is not allowed here", "number of arguments is wrong",
		}, func(sign string) bool { return strings.Contains(fault.Message, sign) })
	}
	if fatal {
		return "error"
	}
	return "warning"
}

func (w *Workflow) checkQueues() []Finding {
	for _, job := range append(Jobs{{Line: 1, Concurrency: w.Concurrency}}, w.Jobs...) {
		switch queue := cmp.Or(job.Concurrency.Queue, "single"); {
		case queue != "single" && queue != "max":
			return refusal("syntax-check", job.Line, 1, fmt.Sprintf(`"queue" is %q; it must be "single" or "max"`, queue))
		case queue == "max" && job.Concurrency.CancelInProgress == "true":
			return refusal("syntax-check", job.Line, 1, `"queue: max" cannot be combined with "cancel-in-progress: true"`)
		}
	}
	return nil
}

// checkSetupInputs covers hashicorp/setup-terraform, of which actionlint knows nothing.
func (w *Workflow) checkSetupInputs() []Finding {
	known := []string{"cli_config_credentials_hostname", "cli_config_credentials_token", "terraform_version", "terraform_wrapper"}
	var findings []Finding
	for _, job := range w.Jobs {
		for _, step := range job.Steps {
			for _, input := range sortedKeys(step.With) {
				if strings.HasPrefix(step.Uses, "hashicorp/setup-terraform@") && !slices.Contains(known, strings.ToLower(input)) {
					findings = append(findings, Finding{
						Severity: "warning", Rule: "action", Line: step.Line, Column: 1,
						Message: fmt.Sprintf("input %q is not defined in action %q. available inputs are %s", input, step.Uses, strings.Join(known, ", ")),
					})
				}
			}
		}
	}
	return findings
}
