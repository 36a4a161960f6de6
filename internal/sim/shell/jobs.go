package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// job is a subshell that runs beside its parent, as a task on the simulated clock.
type job struct {
	task   *sim.Task
	status int
}

const (
	shellPID       = 1000
	statusKilled   = 143
	statusPipeGone = 141
)

func (sh *interpreter) start(stmts ...*syntax.Stmt) *job {
	started := &job{status: statusKilled}
	started.task = sh.sim().Go(func() {
		sh.stmts(stmts)
		started.status = sh.finish()
	})
	return started
}

func (j *job) wait() int {
	j.task.Wait(sim.Forever)
	return j.status
}

func (sh *interpreter) background(stmt *syntax.Stmt) {
	foreground := *stmt
	foreground.Background = false
	sub := sh.subshell()
	sub.streams[0] = stream{reader: noInput{}}
	sub.terminal = false
	sub.detached = true
	sh.jobs = append(sh.jobs, sub.start(&foreground))
	sh.sim().Sleep(0) // so that it has begun when the next statement looks
	sh.status = 0
}

// jobNamed finds a job by its process id or as %1. Ids count up from the shell's own.
func (sh *interpreter) jobNamed(name string) *job {
	number, err := strconv.Atoi(name)
	number -= shellPID
	if len(name) > 1 && name[0] == '%' {
		number, err = strconv.Atoi(name[1:])
	}
	if err != nil || number < 1 || number > len(sh.jobs) {
		return nil
	}
	return sh.jobs[number-1]
}

func (sh *interpreter) wait(args []string) (status int) {
	if len(args) == 0 {
		for _, started := range sh.jobs {
			started.wait()
		}
	}
	for _, name := range args {
		started := sh.jobNamed(name)
		if started == nil {
			sh.complain("wait: %s is not a child of this shell", name)
			return statusNotFound
		}
		status = started.wait()
	}
	return status
}

func (sh *interpreter) kill(args []string) int {
	probe := slices.Contains(args, "-0") // only asks whether the job still runs
	for _, name := range args {
		if name == "" || name[0] == '-' {
			continue
		}
		switch started := sh.jobNamed(name); {
		case started == nil:
			return sh.notSimulated("kill, of anything but the script's own jobs")
		case started.task.Done():
			return sh.complain("kill: (%s) - No such process", name)
		case !probe:
			started.task.Kill()
		}
	}
	return 0
}
