// Package provisioner runs Terraform's three provisioners in the lab: local-exec on the host that
// runs Terraform, and remote-exec and file on a simulated instance, over SSH or WinRM.
package provisioner

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Runner is the engine.Provisioners of one terraform process.
type Runner struct {
	fleet     *machine.Fleet
	terraform *shell.Process
}

// New returns the provisioners of a terraform process, which gives them its host and user.
func New(fleet *machine.Fleet, terraform *shell.Process) Runner { return Runner{fleet, terraform} }

// job is one run of a provisioner.
type job struct {
	Runner
	run    engine.Provision
	config attrs.Map
	record machine.ProvisionerRun
	output lines
}

// Provision runs a provisioner and records how it went.
func (r Runner) Provision(run engine.Provision) error {
	j := &job{Runner: r, run: run, config: attrs.FromObject(run.Config), output: lines{emit: run.Output}}
	j.record = machine.ProvisionerRun{Type: run.Type, Address: run.Address, When: "create", Start: r.fleet.Seconds()}
	if run.Destroy {
		j.record.When = "destroy"
	}
	var err error
	switch run.Type {
	case "local-exec":
		err = j.localExec()
	case "remote-exec":
		err = j.remoteExec()
	case "file":
		err = j.file()
	}
	j.output.flush()
	j.record.Output = j.output.tail
	j.record.End = r.fleet.Seconds()
	if err != nil {
		j.record.Failed = true
		j.record.Error = err.Error()
	}
	r.fleet.RecordProvisioner(j.record)
	return err
}

// message is an error that a learner reads as it is: whole sentences, as Terraform's are.
type message string

func (m message) Error() string { return string(m) }

func failure(format string, args ...any) error { return message(fmt.Sprintf(format, args...)) }

func (j *job) localExec() error {
	command := j.config.String("command")
	j.record.Command = command
	if command == "" {
		return failure("The command must be a non-empty string.")
	}
	args := append(j.config.Strings("interpreter"), command)
	if len(args) == 1 {
		args = []string{"/bin/sh", "-c", command}
	}
	if j.config.Bool("quiet") {
		j.run.Output("local-exec: Executing: Suppressed by quiet=true")
	} else {
		j.run.Output(fmt.Sprintf("Executing: %q", args))
	}
	p := j.terraform.Child()
	dir := j.config.String("working_dir")
	p.Dir = vfs.Abs(j.run.Dir, cmp.Or(dir, "."))
	p.Terminal = false
	p.Background = false
	p.Stdin = strings.NewReader("")
	p.Stdout = &j.output
	p.Stderr = &j.output
	maps.Copy(p.Env, j.run.Vars)
	environment := j.config.Map("environment")
	for name := range environment {
		p.Env[name] = environment.String(name)
	}
	if !p.Files().IsDir(p.Dir) {
		return failure("Error running command '%s': chdir %s: no such file or directory. Output: ", command, dir)
	}
	if exit := p.Run(args...); exit != 0 {
		return failure("Error running command '%s': exit status %d. Output: %s", command, exit, j.output.tail)
	}
	return nil
}

// lines passes on what is written a line at a time, and keeps the end of it.
type lines struct {
	emit       func(line string)
	open, tail string
}

const maxTail = 8 << 10

func (l *lines) Write(data []byte) (int, error) {
	l.tail += string(data)
	l.tail = l.tail[max(0, len(l.tail)-maxTail):]
	l.open += string(data)
	for {
		line, rest, ended := strings.Cut(l.open, "\n")
		if !ended {
			return len(data), nil
		}
		l.emit(strings.TrimRight(line, "\r"))
		l.open = rest
	}
}

func (l *lines) flush() {
	if l.open != "" {
		l.emit(l.open)
	}
	l.open = ""
}
