package github

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const runnerUser = "runner"

// sharedDisk is the one disk of all runners that share a folder. Each job has a home of its own on it.
type sharedDisk struct {
	files *vfs.FS
	homes []string
}

// provision gives the job an empty runner.
func (x *execution) provision() error {
	settings := x.state.Runner
	files := vfs.New()
	fresh := true
	x.home = shell.Home(runnerUser)
	if len(settings.Shared) > 0 {
		fresh = x.shared == nil
		if fresh {
			x.shared = &sharedDisk{files: files}
		}
		for n := 2; slices.Contains(x.shared.homes, x.home); n++ {
			x.home = fmt.Sprint(shell.Home(runnerUser), n)
		}
		files = x.shared.files
		x.shared.homes = append(x.shared.homes, x.home)
	}
	x.host = x.NewHost(runner.Computer{Name: runnerUser, Files: files, Offline: settings.Offline, Observe: x.observe})
	installed := x.host.Lookup
	x.host.Lookup = func(name string) shell.Command { return x.lookup(name, installed) }
	x.host.Absent = func(name string) bool { return name == "terraform" }
	x.disk, x.workspace = files.As(runnerUser), path.Join(x.home, "work", path.Base(x.name()), path.Base(x.name()))

	// The runner's user may write anywhere, as with sudo on GitHub's own runners.
	err := cmp.Or(files.Chown("/", runnerUser), x.disk.MkdirAll(x.workspace, 0o755), x.disk.MkdirAll(x.temp(), 0o755), x.disk.MkdirAll("/tmp", 0o777))
	for _, dir := range settings.Shared {
		err = cmp.Or(err, x.disk.MkdirAll(dir, 0o755))
	}
	image := git.Tree{}
	for name, file := range settings.Files {
		if inHome, ok := strings.CutPrefix(name, shell.Home(runnerUser)+"/"); ok {
			image[path.Join(x.home, inHome)] = file
		} else if fresh {
			image[name] = file
		}
	}
	return cmp.Or(err, x.state.Repository.Write(x.disk, "/", image))
}

// release keeps what the job left in the shared folders, and nothing else.
func (x *execution) release() {
	if x.shared == nil {
		return
	}
	kept := merged(x.state.Runner.Files)
	for _, dir := range x.state.Runner.Shared {
		for name := range kept {
			if strings.HasPrefix(name, dir+"/") {
				delete(kept, name)
			}
		}
		kept = merged(kept, x.collect(x.disk, dir))
	}
	x.state.Runner.Files = kept
	x.shared.homes = slices.DeleteFunc(x.shared.homes, func(home string) bool { return home == x.home })
	_ = x.shared.files.RemoveAll(x.home) // Root can remove anything.
}

// collect stores the readable files and links at or below a path, by their full names.
func (g *GitHub) collect(disk *vfs.FS, top string) git.Tree {
	tree := git.Tree{}
	_ = disk.Walk(top, func(name string, info vfs.Info) error { // A missing path holds nothing.
		if info.IsDir() {
			return nil
		}
		if file, err := g.state.Repository.Read(disk, name, info); err == nil {
			tree[name] = file
		}
		return nil
	})
	return tree
}

func (x *execution) temp() string { return path.Join(x.home, "work/_temp") }

func (x *execution) lookup(name string, installed func(string) shell.Command) shell.Command {
	switch {
	case name == "git":
		return func(p *shell.Process) int { return x.checkoutAt(p.Dir).Run(p) }
	case name == "gh":
		return func(p *shell.Process) int { return x.gh(p, x.checkoutAt(p.Dir), x) }
	case name == "sudo":
		return sudo
	case name == "terraform" && !x.setUp && !x.imageHasTerraform():
		return nil
	case name == "terraform" && x.wrapped:
		return func(p *shell.Process) int { return wrapTerraform(p, installed(name)) }
	case name == "terraform-bin" && x.wrapped:
		return installed("terraform")
	}
	return installed(name)
}

// imageHasTerraform is false of GitHub's own images from Ubuntu 24.04 on. A team's own runner is taken to have it.
func (x *execution) imageHasTerraform() bool {
	labels := x.labels()
	return labels == "ubuntu-22.04" || labels == "[ubuntu-22.04]" || strings.Contains(labels, "self-hosted") || !strings.Contains(labels, "ubuntu-")
}

// sudo changes no rights, since the runner's user owns the whole disk.
func sudo(p *shell.Process) int {
	options, ok := p.Options("+E|preserve-env")
	if !ok || len(options.Operands) == 0 {
		return 2
	}
	return p.Run(options.Operands...)
}

// checkoutAt finds the clone that holds dir. Outside any, it is one whose root holds nothing.
func (x *execution) checkoutAt(dir string) *git.Checkout {
	for _, checkout := range slices.Backward(x.checkouts) {
		if strings.HasPrefix(dir+"/", checkout.Root+"/") {
			return checkout
		}
	}
	return &git.Checkout{Clone: &git.Clone{}, Origin: &x.state.Repository, Disk: x.disk, Root: path.Join(x.temp(), "no-repository")}
}

// process is a step's process, with the variables that GitHub sets.
func (x *execution) process(env map[string]string) *shell.Process {
	p := x.host.Login(runnerUser)
	p.Dir = x.workspace
	p.Stdout = x.log
	p.Stderr = x.log
	p.Env["HOME"], p.Env["CI"], p.Env["GITHUB_ACTIONS"] = x.home, "true", "true"
	if !x.state.Runner.Credentials {
		p.Env[aws.EnvNoProfile] = "1"
	}
	for _, pair := range x.state.Runner.Env {
		name, text, _ := strings.Cut(pair, "=")
		p.Env[name] = text
	}
	p.Env = merged(p.Env, env)
	for _, context := range []string{"github", "runner"} {
		values, _ := x.scope.Contexts[context].(workflow.Object)
		for name, value := range values {
			if text, isText := value.(string); isText && name != "token" {
				p.Env[strings.ToUpper(context+"_"+name)] = text
			}
		}
	}
	p.Env["PATH"] = x.pathPrefix + p.Env["PATH"]
	return p
}

// script prepares a `run` step.
func (x *execution) script(spec *workflow.Step, env map[string]string) func() int {
	own := x.spec.Defaults.Run
	shared := x.workflow.Defaults.Run
	dir := x.scope.Text(cmp.Or(spec.WorkingDirectory, own.WorkingDirectory, shared.WorkingDirectory))
	named := x.scope.Text(cmp.Or(spec.Shell, own.Shell, shared.Shell))
	template := cmp.Or(map[string]string{"": "bash -e {0}", "bash": "bash -e -o pipefail {0}", "sh": "sh -e {0}"}[named], named)
	text := x.scope.Text(spec.Run)
	return func() int {
		p := x.process(env)
		p.Dir = p.Abs(dir)
		if !x.disk.IsDir(p.Dir) {
			return x.fail("The step could not start in the working directory '%s'. No such file or directory", p.Dir)
		}
		if !strings.Contains(template, "{0}") {
			return x.notSimulated(spec.Line, "the shell %q", named)
		}
		file := path.Join(x.temp(), fmt.Sprintf("step-%d.sh", len(x.job.Steps)+1))
		if err := cmp.Or(x.disk.Put(file, text), x.openCommandFiles(p)); err != nil {
			return x.fail("%v", err)
		}
		args := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(template, "{0}", file)), func(arg string) bool {
			return arg == "--noprofile" || arg == "--norc"
		})
		exit := p.Run(args...)
		if halt := x.sim.Halted(); halt != nil && (halt.File == "" || halt.File == file) {
			halt.File = x.run.File
			halt.Line = spec.Line
		}
		if exit != 0 {
			x.fail("Process completed with exit code %d.", exit)
		}
		if err := x.readCommandFiles(p); err != nil {
			return max(exit, x.fail("%v", err))
		}
		return exit
	}
}

// silentPipe is a pipe that nobody writes to or closes.
type silentPipe struct{ sim *sim.Sim }

func (s silentPipe) Read([]byte) (int, error) {
	s.sim.Await(new(sim.Signal), sim.Forever, func() bool { return false })
	return 0, io.EOF
}

// wrapTerraform is the wrapper of setup-terraform v3 and later.
func wrapTerraform(p *shell.Process, terraform shell.Command) int {
	var stdout, stderr strings.Builder
	child := p.Child()
	// The wrapper does not pass its input on, so a prompt waits until the step is stopped.
	child.Stdin = silentPipe{p.Sim()}
	child.Stdout = io.MultiWriter(p.Stdout, &stdout)
	child.Stderr = io.MultiWriter(p.Stderr, &stderr)
	exit := terraform(child)
	end := "ghadelimiter_" + p.Sim().UUID()
	outputs := fmt.Sprintf("stdout<<%[1]s\n%[2]s\n%[1]s\nstderr<<%[1]s\n%[3]s\n%[1]s\nexitcode=%[4]d\n", end, &stdout, &stderr, exit)
	if err := p.Files().AppendFile(p.Env["GITHUB_OUTPUT"], []byte(outputs)); err != nil {
		return p.Fail("%v", err)
	}
	if exit == 0 || exit == 2 {
		return 0
	}
	p.Printf("::error::Terraform exited with code %d.\n", exit)
	return 1
}
