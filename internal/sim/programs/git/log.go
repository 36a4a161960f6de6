package git

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var logOptions = []shell.Option{
	shell.Flag("oneline"),
	shell.Valued("grep"),
	shell.Valued("n", "max-count"),
	shell.Valued("format", "pretty"),
	shell.Flag("no-color"),
	shell.Flag("1"), shell.Flag("2"), shell.Flag("3"), shell.Flag("4"), shell.Flag("5"),
}

func (c *call) log() int {
	operand := c.operand(0, "HEAD")
	excluded, revision, isRange := strings.Cut(operand, "..")
	if !isRange {
		excluded = ""
		revision = operand
	}
	sha := c.Resolve(cmp.Or(revision, "HEAD"))
	if sha == "" {
		return c.unknownRevision(operand)
	}
	wanted, ok := messagePattern(c.Values("grep"))
	if !ok {
		return c.p.NotSimulated("the git log pattern %q", c.Value("grep"))
	}
	format := strings.TrimPrefix(cmp.Or(c.Value("format"), "commit %H%n%n    %s%n"), "format:")
	if c.Has("oneline") || format == "oneline" {
		format = "%h %s"
	}
	if leftOver := formatCommit(format, &Commit{}); strings.Contains(leftOver, "%") {
		return c.p.NotSimulated("the git log format %q", format)
	}
	hidden := c.Origin.History(c.Resolve(excluded))
	history := slices.DeleteFunc(c.Origin.History(sha), func(commit *Commit) bool {
		return slices.Contains(hidden, commit) || !wanted.MatchString(commit.Message) || !c.touchesPaths(commit)
	})
	for _, commit := range history[:c.logLimit(len(history))] {
		c.p.Printf("%s\n", formatCommit(format, commit))
	}
	return 0
}

// plainInBasicRegexp escapes what is special to Go's regular expressions and not to git's basic ones.
var plainInBasicRegexp = strings.NewReplacer("+", `\+`, "?", `\?`, "(", `\(`, ")", `\)`, "{", `\{`, "|", `\|`)

// messagePattern matches any of the expressions of --grep. Of their escapes, only \. is known to mean the same in Go.
func messagePattern(expressions []string) (*regexp.Regexp, bool) {
	alternatives := make([]string, len(expressions))
	for i, expression := range expressions {
		if strings.Contains(strings.ReplaceAll(expression, `\.`, ""), `\`) {
			return nil, false
		}
		alternatives[i] = plainInBasicRegexp.Replace(expression)
	}
	pattern, err := regexp.Compile("(?m)" + strings.Join(alternatives, "|"))
	return pattern, err == nil
}

// touchesPaths is true for every commit if no paths were given.
func (c *call) touchesPaths(commit *Commit) bool {
	if len(c.paths) == 0 {
		return true
	}
	changed := Changed(c.parentTree(commit, 0), commit.Tree)
	return len(c.below(changed, c.paths)) > 0
}

// logLimit is how many of the commits to show, given -n or one of -1 to -5.
func (c *call) logLimit(commits int) int {
	limit := commits
	if most, err := strconv.Atoi(c.Value("n")); err == nil {
		limit = min(limit, max(most, 0))
	}
	for most := 1; most <= 5; most++ {
		if c.Has(strconv.Itoa(most)) {
			limit = min(limit, most)
		}
	}
	return limit
}

func formatCommit(format string, commit *Commit) string {
	placeholders := strings.NewReplacer(
		"%H", commit.SHA,
		"%h", Short(commit.SHA),
		"%s", commit.Subject(),
		"%B", commit.Message,
		"%n", "\n",
	)
	return placeholders.Replace(format)
}

func (c *call) show() int {
	revision, name, oneFile := strings.Cut(c.operand(0, "HEAD"), ":")
	commit := c.Origin.Commits[c.Resolve(revision)]
	if commit == nil {
		return c.unknownRevision(revision)
	}
	if !oneFile {
		parent := c.parentTree(commit, 0)
		diff := c.Origin.Diff(parent, commit.Tree, Changed(parent, commit.Tree))
		c.p.Printf("commit %s\n\n    %s\n\n%s", commit.SHA, commit.Subject(), diff)
		return 0
	}
	file, exists := commit.Tree[name]
	if !exists {
		return c.fatal("path '%s' does not exist in '%s'", name, revision)
	}
	c.p.Printf("%s", c.Origin.text(file))
	return 0
}
