package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// alwaysIgnored stands for a global ignore file, so that state never reaches a runner by accident,
// and the task that `tfdojo start` writes is no change to the repository.
const alwaysIgnored = `.git
.tfdojo/
/TASK.md
.terraform/
*.tfstate
*.tfstate.*
terraform.tfstate.d/
`

type ignoreRule struct {
	glob                 string
	negated, foldersOnly bool
}

func ignoreRules(dir, text string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		rule.glob = path.Join(".", dir, line)
		rules = append(rules, rule)
	}
	return rules
}

func ignored(rules []ignoreRule, name string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isDir || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, name) {
			return !rule.negated
		}
	}
	return false
}
