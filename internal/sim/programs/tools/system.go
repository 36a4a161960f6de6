package tools

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func systemTools() shell.Commands {
	return shell.Commands{
		"env":       tool("+i|ignore-environment u|unset=", env),
		"envsubst":  tool("", envsubst),
		"expr":      expr,
		"hostname":  tool("f|fqdn s|short", func(c *call) { c.Printf("%s\n", c.Host.Name) }),
		"logger":    tool("t|tag= s|stderr p|priority=", logger),
		"nohup":     tool("+", runOperands),
		"printenv":  tool("", printenv),
		"run-parts": tool("exit-on-error regex=", runParts),
		"sync":      tool("", func(*call) {}), // every write is on the disk at once
		"uname":     tool("s m n a", uname),
		"uuidgen":   tool("", func(c *call) { c.Printf("%s\n", c.Sim().UUID()) }),
		"whoami":    tool("", func(c *call) { c.Printf("%s\n", c.User) }),
		"xargs":     tool("+0|null r|no-run-if-empty n|max-args= I= L=", xargs),
	}
}

func runOperands(c *call) {
	if c.needs(1) {
		c.status = c.Run(c.Operands...)
	}
}

// runParts is Debian's, which by default passes over any name with a dot in it.
func runParts(c *call) {
	if !c.needs(1) {
		return
	}
	folder := c.Operands[0]
	wanted, err := regexp.Compile(cmp.Or(c.Value("regex"), `^[\w-]+$`))
	if err != nil {
		c.fail("Unable to build regexp: %v", err)
		return
	}
	entries, err := c.Files().ReadDir(c.Abs(folder))
	c.check(err, "failed to open directory "+folder)
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		if !wanted.MatchString(entry.Name()) || c.Files().IsDir(c.Abs(name)) || c.Files().Access(c.Abs(name), vfs.Execute) != nil {
			continue
		}
		if status := c.Run(name); status != 0 {
			c.fail("%s exited with return code %d", name, status)
			if c.Has("exit-on-error") {
				return
			}
		}
	}
}

func environment(p *shell.Process) (settings []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		settings = append(settings, name+"="+p.Env[name])
	}
	return settings
}

func env(c *call) {
	if c.Has("i") {
		clear(c.Env)
	}
	for _, name := range c.Values("u") {
		delete(c.Env, name)
	}
	for len(c.Operands) > 0 && strings.Contains(c.Operands[0], "=") {
		name, value, _ := strings.Cut(c.Operands[0], "=")
		c.Env[name] = value
		c.Operands = c.Operands[1:]
	}
	if len(c.Operands) == 0 {
		c.printLines(environment(c.Process))
		return
	}
	runOperands(c)
}

func printenv(c *call) {
	if len(c.Operands) == 0 {
		c.printLines(environment(c.Process))
	}
	for _, name := range c.Operands {
		if value, ok := c.Env[name]; ok {
			c.Printf("%s\n", value)
		} else {
			c.status = 1
		}
	}
}

func envsubst(c *call) {
	reference := regexp.MustCompile(`\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\}`)
	c.each(nil, func(_, content string) {
		c.Printf("%s", reference.ReplaceAllStringFunc(content, func(found string) string {
			name := strings.Trim(found, "${}")
			if len(c.Operands) > 0 && !strings.Contains(c.Operands[0], name) {
				return found
			}
			return c.Env[name]
		}))
	})
}

func uname(c *call) {
	switch {
	case c.Has("a"):
		c.Printf("Linux %s x86_64 GNU/Linux\n", c.Host.Name)
	case c.Has("m"):
		c.Printf("x86_64\n")
	case c.Has("n"):
		c.Printf("%s\n", c.Host.Name)
	default:
		c.Printf("Linux\n")
	}
}

func logger(c *call) {
	messages := []string{strings.Join(c.Operands, " ")}
	if len(c.Operands) == 0 {
		messages = c.inputLines()
	}
	files := c.Host.Files.As(vfs.Root)
	c.check(files.MkdirAll("/var/log", 0o755), "syslog")
	for _, message := range messages {
		line := cmp.Or(c.Value("t"), c.User) + ": " + message
		c.check(files.AppendFile("/var/log/syslog", []byte(line+"\n")), "syslog")
		if c.Has("s") {
			c.Errorf("%s", line)
		}
	}
}

// expr does the one sum that older scripts count with.
func expr(p *shell.Process) int {
	if len(p.Args) == 4 {
		left, leftErr := strconv.Atoi(p.Args[1])
		right, rightErr := strconv.Atoi(p.Args[3])
		if result, ok := map[string]int{"+": left + right, "-": left - right, "*": left * right}[p.Args[2]]; ok && cmp.Or(leftErr, rightErr) == nil {
			p.Printf("%d\n", result)
			if result == 0 {
				return 1
			}
			return 0
		}
	}
	return p.NotSimulated("expr, except to add, subtract or multiply two numbers")
}

func xargs(c *call) {
	command := c.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	var items []string
	c.each(nil, func(_, content string) {
		switch {
		case c.Has("0"):
			items = nulSeparated(content)
		case c.Has("I") || c.Has("L"):
			items = lines(content)
		default:
			items = strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(content))
		}
	})
	run := func(args []string) {
		const gaveUp = 124
		if c.status == gaveUp {
			return
		}
		if status := c.Run(args...); status == 255 {
			c.fail("%s: exited with status 255; aborting", args[0])
			c.status = gaveUp
		} else if status != 0 {
			c.status = 123
		}
	}
	if c.Has("I") {
		for _, item := range items {
			run(filledIn(command, c.Value("I"), item))
		}
		return
	}
	if len(items) == 0 && !c.Has("r") {
		run(command)
	}
	size, _ := strconv.Atoi(cmp.Or(c.Value("n"), c.Value("L")))
	for batch := range slices.Chunk(items, max(cmp.Or(size, len(items)), 1)) {
		run(slices.Concat(command, batch))
	}
}
