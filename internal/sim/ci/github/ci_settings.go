package github

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

var repositoryName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

func (c *cliCall) rename() int {
	if c.operand() == "" {
		c.p.Printf("%s\n", c.name())
		return 0
	}
	if !repositoryName.MatchString(c.operand()) {
		return c.misuse("give the name as OWNER/NAME")
	}
	c.state.Name = c.operand()
	return 0
}

const maxReviewers = 6

func (c *cliCall) protect() int {
	if len(c.Operands) != 1 {
		return c.misuse("name one environment")
	}
	if len(c.Values("reviewer")) > maxReviewers {
		return c.p.Fail("an environment can have at most %d required reviewers", maxReviewers)
	}
	rules := Protection{Reviewers: c.Values("reviewer"), Branches: c.Values("branch"), Tags: c.Values("tag")}
	c.state.Environments = merged(c.state.Environments, map[string]Protection{strings.ToLower(c.operand()): rules})
	return 0
}

func (c *cliCall) require() int {
	branch := cmp.Or(c.Value("branch"), git.DefaultBranch)
	c.state.Required = merged(c.state.Required, map[string][]string{branch: c.Operands})
	return 0
}

func (c *cliCall) configureRunner() int {
	settings := RunnerSettings{
		Offline:     c.Has("no-registry"),
		Credentials: c.Has("credentials"),
		Env:         c.Values("env"),
		Files:       git.Tree{},
	}
	for _, dir := range c.Values("shared") {
		dir = path.Clean(dir)
		if !path.IsAbs(dir) || isWithin(dir, "/home") || dir == "/" {
			return c.misuse("--shared takes an absolute path outside /home")
		}
		settings.Shared = append(settings.Shared, dir)
	}
	for _, pair := range c.Values("copy") {
		from, to, _ := strings.Cut(pair, ":")
		from = c.p.Abs(from)
		if !path.IsAbs(to) || !c.p.Files().Exists(from) {
			return c.misuse("--copy takes a path that exists here, a colon, and an absolute path on the runner")
		}
		for name, file := range c.collect(c.p.Files(), from) {
			settings.Files[path.Join(to, name[len(from):])] = file
		}
	}
	c.state.Runner = settings
	c.shared = nil
	return 0
}
