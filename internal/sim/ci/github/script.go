package github

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// script is a `run` step whose expressions have been evaluated.
type script struct {
	line  int
	text  string
	dir   string
	shell string
	env   map[string]string
}

// prepareScript evaluates a `run` step, and returns its work.
func (x *execution) prepareScript(spec *workflow.Step, env map[string]string) func() int {
	ofJob := x.spec.Defaults.Run
	ofWorkflow := x.workflow.Defaults.Run
	s := script{
		line:  spec.Line,
		dir:   x.scope.Text(cmp.Or(spec.WorkingDirectory, ofJob.WorkingDirectory, ofWorkflow.WorkingDirectory)),
		shell: x.scope.Text(cmp.Or(spec.Shell, ofJob.Shell, ofWorkflow.Shell)),
		text:  x.scope.Text(spec.Run),
		env:   env,
	}
	return func() int { return x.runScript(s) }
}

// shellCommand is the command line that runs file under a step's `shell`. It is not ok for a shell that the lab lacks.
func shellCommand(name, file string) (args []string, ok bool) {
	switch name {
	case "":
		return []string{"bash", "-e", file}, true
	case "bash":
		return []string{"bash", "-e", "-o", "pipefail", file}, true
	case "sh":
		return []string{"sh", "-e", file}, true
	}
	if !strings.Contains(name, "{0}") {
		return nil, false
	}
	args = strings.Fields(strings.ReplaceAll(name, "{0}", file))
	return slices.DeleteFunc(args, func(arg string) bool { return arg == "--noprofile" || arg == "--norc" }), true
}

func (x *execution) runScript(s script) int {
	p := x.process(s.env)
	p.Dir = p.Abs(s.dir)
	if !x.disk.IsDir(p.Dir) {
		return x.fail("The step could not start in the working directory '%s'. No such file or directory", p.Dir)
	}
	file := path.Join(x.temp(), fmt.Sprintf("step-%d.sh", len(x.job.Steps)+1))
	args, ok := shellCommand(s.shell, file)
	if !ok {
		return x.notSimulated(s.line, "the shell %q", s.shell)
	}
	if err := cmp.Or(x.disk.Put(file, s.text), x.openCommandFiles(p)); err != nil {
		return x.fail("%v", err)
	}
	exit := p.Run(args...)
	if halt := x.sim.Halted(); halt != nil && (halt.File == "" || halt.File == file) {
		halt.File = x.run.File
		halt.Line = s.line
	}
	if exit != 0 {
		x.fail("Process completed with exit code %d.", exit)
	}
	if err := x.readCommandFiles(p); err != nil {
		x.fail("%v", err)
		return max(exit, 1)
	}
	return exit
}

// openCommandFiles gives a step the empty files through which it talks to the runner.
func (x *execution) openCommandFiles(p *shell.Process) (err error) {
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		p.Env[name] = path.Join(x.temp(), strings.ToLower(name))
		err = cmp.Or(err, x.disk.Put(p.Env[name], ""))
	}
	return err
}

func (x *execution) readCommandFiles(p *shell.Process) error {
	read := func(name string) string {
		data, _ := x.disk.ReadFile(p.Env[name]) // A step may remove the file, which then says nothing.
		return string(data)
	}
	x.job.Summary += x.redact(read("GITHUB_STEP_SUMMARY"))
	for dir := range strings.Lines(read("GITHUB_PATH")) {
		x.pathPrefix = strings.TrimSpace(dir) + ":" + x.pathPrefix
	}
	outputErr := readPairs("output", read("GITHUB_OUTPUT"), x.step.Outputs)
	envErr := readPairs("env", read("GITHUB_ENV"), x.env)
	return cmp.Or(outputErr, envErr)
}

// readPairs reads lines of name=value, and values between name<<END and END.
func readPairs(kind, text string, into map[string]string) error {
	const unable = "unable to process file command '%s': "
	for lines := strings.Split(text, "\n"); len(lines) > 0; lines = lines[1:] {
		name, value, simple := strings.Cut(lines[0], "=")
		long, end, delimited := strings.Cut(lines[0], "<<")
		switch {
		case lines[0] == "":
		case simple && (!delimited || len(name) < len(long)):
			into[name] = value
		case !delimited:
			return fmt.Errorf(unable+"invalid format '%s'; a value of several lines needs name<<DELIMITER", kind, lines[0])
		default:
			length := slices.Index(lines[1:], end)
			if length < 0 {
				return fmt.Errorf(unable+"matching delimiter not found '%s'", kind, end)
			}
			into[long] = strings.Join(lines[1:1+length], "\n")
			lines = lines[1+length:]
		}
	}
	return nil
}
