package guest

import (
	"cmp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const (
	cronDaemon = "cron jobs"
	crontabs   = "/var/spool/cron/crontabs"
)

type cronJob struct{ schedule, user, command string }

func (s *System) cronJobs() []cronJob {
	if !s.Services["cron"].Active && !s.Services["crond"].Active {
		return nil
	}
	var jobs []cronJob
	for _, table := range s.readAll("/etc/cron.d") {
		if s.Family != Ubuntu || !strings.Contains(table.name, ".") { // Debian's cron skips a name with a dot
			jobs = append(jobs, parseCrontab(table.content, "")...)
		}
	}
	for _, table := range s.readAll(crontabs) {
		jobs = append(jobs, parseCrontab(table.content, table.name)...)
	}
	return append(jobs, parseCrontab(s.Read("/etc/crontab"), "")...)
}

// parseCrontab reads a user's table, or for no user a system table, whose lines name their own.
func parseCrontab(table, user string) []cronJob {
	var jobs []cronJob
	settings := ""
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		scheduleFields := 5
		switch {
		case len(fields) == 0 || fields[0][0] == '#':
			continue
		case strings.Contains(fields[0], "="):
			settings += "export " + strings.TrimSpace(line) + "\n"
			continue
		case fields[0][0] == '@':
			scheduleFields = 1
		}
		if len(fields) <= scheduleFields {
			continue
		}
		job := cronJob{schedule: strings.Join(fields[:scheduleFields], " "), user: user}
		command := fields[scheduleFields:]
		if user == "" {
			job.user, command = shift(command)
		}
		job.command = settings + strings.Join(command, " ")
		jobs = append(jobs, job)
	}
	return jobs
}

// WatchCron starts running cron jobs, if there now are any. Call it after a script may have added one.
func (g *Guest) WatchCron() {
	watching := g.daemons[cronDaemon] != nil && !g.daemons[cronDaemon].Done()
	if watching || g.paused || len(g.cronJobs()) == 0 {
		return
	}
	clock := g.Host.Sim
	g.daemon(cronDaemon, func() {
		for clock.Halted() == nil {
			clock.Sleep(time.Minute - clock.Elapsed()%time.Minute)
			now := sim.Epoch.Add(clock.Elapsed())
			g.runCron(func(text string) bool {
				schedule, err := cron.ParseStandard(text)
				return err == nil && schedule.Next(now.Add(-time.Second)).Equal(now)
			})
		}
	})
}

func (g *Guest) runCron(due func(schedule string) bool) {
	for _, job := range g.cronJobs() {
		if due(job.schedule) && g.HasUser(job.user) {
			g.Go(func() {
				p := g.Login(job.user)
				p.Background = true
				p.Run("/bin/sh", "-c", job.command)
			})
		}
	}
}

func (g *Guest) crontab(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("l"), shell.Flag("r"), shell.Valued("u"))
	if !ok {
		return 2
	}
	user := cmp.Or(options.Value("u"), p.User)
	if user != p.User && p.User != vfs.Root {
		return deny(p, 1, "must be privileged to use -u")
	}
	table := vfs.Abs(crontabs, user)
	switch {
	case !g.HasUser(user):
		return p.Fail("user `%s' unknown", user)
	case (options.Has("l") || options.Has("r")) && !g.Disk.Exists(table):
		p.Errorf("no crontab for %s", user)
		return 1
	case options.Has("l"):
		p.Printf("%s", g.Read(table))
	case options.Has("r"):
		_ = g.Disk.RemoveAll(table)
	default:
		file := first(options.Operands)
		text, err := p.ReadInput(cmp.Or(file, "-"))
		if err != nil {
			return p.Fail("%s: %s", file, vfs.Reason(err))
		}
		g.put(table, string(text))
	}
	return 0
}
