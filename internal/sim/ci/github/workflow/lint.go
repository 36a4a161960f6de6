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
	Severity string `json:"severity"`
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
}

// The severities of a finding.
const (
	// SeverityError is a fault for which GitHub would refuse the file.
	SeverityError   = "error"
	SeverityWarning = "warning"
)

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
	explainPasteError(source, findings)
	return parsed, findings
}

func (f Finding) isError() bool { return f.Severity == SeverityError }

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
	return parsed, findings
}

func refusal(rule string, line, column int, message string) []Finding {
	return []Finding{{Severity: SeverityError, Rule: rule, Message: message, Line: line, Column: column}}
}

var lineNumber = regexp.MustCompile(`line (\d+)`)

func yamlFault(err error) []Finding {
	line := 1
	if found := lineNumber.FindStringSubmatch(err.Error()); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	return refusal("syntax-check", line, 1, "could not parse as YAML: "+strings.TrimPrefix(err.Error(), "yaml: "))
}

// load reads YAML. It refuses aliases, which actionlint would expand without limit.
func load(source string) (*yaml.Node, []Finding) {
	brackets := strings.Count(source, "(") + strings.Count(source, "[") + strings.Count(source, "!")
	if len(source) > maxBytes || brackets > maxBrackets {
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
			Severity: severity(fault),
			Rule:     fault.Kind,
			Message:  fault.Message,
			Line:     max(fault.Line, 1),
			Column:   max(fault.Column, 1),
		})
	}
	return findings
}

// fatalRules are actionlint's rules whose faults make GitHub refuse a file.
var fatalRules = []string{"syntax-check", "job-needs", "id", "events", "permissions"}

// fatalExpressionFaults are the parts of a message that show the same of a fault in an expression.
var fatalExpressionFaults = []string{
	"while lexing",
	"while parsing",
	"parser did not reach",
	"undefined variable",
	"undefined function",
	"is not allowed here",
	"number of arguments is wrong",
}

func severity(fault *actionlint.Error) string {
	says := func(text string) bool { return strings.Contains(fault.Message, text) }
	if slices.Contains(fatalRules, fault.Kind) || fault.Kind == "expression" && slices.ContainsFunc(fatalExpressionFaults, says) {
		return SeverityError
	}
	return SeverityWarning
}

func (w *Workflow) checkQueues() []Finding {
	if findings := w.Concurrency.checkQueue(1); findings != nil {
		return findings
	}
	for _, job := range w.Jobs {
		if findings := job.Concurrency.checkQueue(job.Line); findings != nil {
			return findings
		}
	}
	return nil
}

func (c Concurrency) checkQueue(line int) []Finding {
	switch queue := cmp.Or(c.Queue, "single"); {
	case queue != "single" && queue != "max":
		return refusal("syntax-check", line, 1, fmt.Sprintf(`"queue" is %q; it must be "single" or "max"`, queue))
	case queue == "max" && c.CancelInProgress == "true":
		return refusal("syntax-check", line, 1, `"queue: max" cannot be combined with "cancel-in-progress: true"`)
	}
	return nil
}
