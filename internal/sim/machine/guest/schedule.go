package guest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// parseSpan reads a systemd time span, such as "30", "5min" or "1h 30min".
func parseSpan(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	units := strings.NewReplacer(" ", "", "minutes", "m", "minute", "m", "min", "m", "seconds", "s", "sec", "s", "hours", "h", "hour", "h")
	return time.ParseDuration(units.Replace(text))
}

// calendarPeriod reads the forms of OnCalendar that repeat at a fixed interval.
func calendarPeriod(text string) (time.Duration, error) {
	text = strings.TrimPrefix(text, "*-*-* ")
	named := map[string]time.Duration{
		"minutely": time.Minute, "*:*": time.Minute, "*:*:00": time.Minute,
		"hourly": time.Hour, "*:00:00": time.Hour, "daily": 24 * time.Hour,
	}
	if period, ok := named[text]; ok {
		return period, nil
	}
	start, step, _ := strings.Cut(strings.TrimSuffix(text, ":00"), "/")
	if start != "*:0" && start != "*:00" {
		return 0, fmt.Errorf("no fixed interval in %q", text)
	}
	return time.ParseDuration(step + "m")
}

// timing returns a timer's first delay and its period. Either is negative if there is none.
func (g *Guest) timing(settings unit) (first, period time.Duration, err error) {
	first = -1
	period = -1
	if calendar := settings.last("OnCalendar"); calendar != "" {
		period, err = calendarPeriod(calendar)
		if err != nil || period <= 0 {
			return 0, 0, httpd.Unmodelled("the timer setting OnCalendar=" + calendar)
		}
		now := g.Host.Sim.Now()
		return now.Truncate(period).Add(period).Sub(now), period, nil
	}
	if text := cmp.Or(settings.last("OnUnitActiveSec"), settings.last("OnUnitInactiveSec")); text != "" {
		period, err = parseSpan(text)
		period = max(period, time.Second)
	}
	if text := cmp.Or(settings.last("OnBootSec"), settings.last("OnStartupSec"), settings.last("OnActiveSec")); text != "" && err == nil {
		first, err = parseSpan(text)
	}
	return first, period, err
}

func timerTarget(name string, settings unit) string {
	return serviceName(cmp.Or(settings.last("Unit"), strings.TrimSuffix(name, ".timer")))
}

func (g *Guest) startTimer(name string, settings unit) error {
	first, period, err := g.timing(settings)
	target := timerTarget(name, settings)
	switch {
	case err != nil:
		return err
	case !g.hasService(target):
		return fmt.Errorf("unit %s to trigger not loaded", unitName(target))
	}
	// A timer that counts only from its service's last run never fires if there has been none.
	if _, hasRun := g.Services[target]; first < 0 && hasRun {
		first = period
	}
	if first >= 0 {
		g.change(name, func(timer *Service) { timer.Due = g.Host.Sim.Elapsed() + first })
		g.tick(name, settings)
	}
	return nil
}

func (g *Guest) tick(name string, settings unit) {
	clock := g.Host.Sim
	g.daemon(name, func() {
		for g.Services[name].Due > 0 && clock.Halted() == nil {
			clock.Sleep(g.Services[name].Due - clock.Elapsed())
			g.Go(func() { _ = g.Start(timerTarget(name, settings)) }) // a failure shows in the journal
			g.change(name, func(timer *Service) {
				timer.Due = 0
				if _, period, _ := g.timing(settings); period > 0 {
					timer.Due = clock.Elapsed() + period
				}
			})
		}
	})
}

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
	names, tables := s.readAll("/etc/cron.d")
	for i, table := range tables {
		if s.Family != Ubuntu || !strings.Contains(names[i], ".") { // Debian's cron skips a name with a dot
			jobs = append(jobs, parseCrontab(table, "")...)
		}
	}
	users, tables := s.readAll(crontabs)
	for i, table := range tables {
		jobs = append(jobs, parseCrontab(table, users[i])...)
	}
	return append(jobs, parseCrontab(s.Read("/etc/crontab"), "")...)
}

// parseCrontab reads a user's table, or for no user a system table, whose lines name their own.
func parseCrontab(table, user string) []cronJob {
	var jobs []cronJob
	settings := ""
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		length := 5
		switch {
		case len(fields) == 0 || fields[0][0] == '#':
			continue
		case strings.Contains(fields[0], "="):
			settings += "export " + strings.TrimSpace(line) + "\n"
			continue
		case fields[0][0] == '@':
			length = 1
		}
		if len(fields) <= length {
			continue
		}
		job := cronJob{schedule: strings.Join(fields[:length], " "), user: user}
		if user == "" {
			job.user = fields[length]
			length = length + 1
		}
		job.command = settings + strings.Join(fields[length:], " ")
		jobs = append(jobs, job)
	}
	return jobs
}

// WatchCron starts running cron jobs, if there now are any. Call it after a script may have added one.
func (g *Guest) WatchCron() {
	if g.daemons[cronDaemon] != nil && !g.daemons[cronDaemon].Done() || g.paused || len(g.cronJobs()) == 0 {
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
	options, ok := p.Options("l r u=")
	if !ok {
		return 2
	}
	user := cmp.Or(options.Value("u"), p.User)
	if user != p.User && needsRoot(p, "must be privileged to use -u") {
		return 1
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
		file, _ := verb(options.Operands)
		text, err := p.ReadInput(cmp.Or(file, "-"))
		if err != nil {
			return p.Fail("%s: %s", file, vfs.Reason(err))
		}
		g.put(table, string(text))
	}
	return 0
}
