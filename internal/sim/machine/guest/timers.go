package guest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
)

// parseSpan reads a systemd time span, such as "30", "5min" or "1h 30min".
func parseSpan(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	units := strings.NewReplacer(
		" ", "",
		"minutes", "m", "minute", "m", "min", "m",
		"seconds", "s", "sec", "s",
		"hours", "h", "hour", "h",
	)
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
func (g *Guest) timing(settings unit) (wait, period time.Duration, err error) {
	wait = -1
	period = -1
	if calendar := settings.last("OnCalendar"); calendar != "" {
		period, err = calendarPeriod(calendar)
		if err != nil || period <= 0 {
			return 0, 0, httpd.Unmodelled("the timer setting OnCalendar=" + calendar)
		}
		now := g.Host.Sim.Now()
		next := now.Truncate(period).Add(period)
		return next.Sub(now), period, nil
	}
	if text := cmp.Or(settings.last("OnUnitActiveSec"), settings.last("OnUnitInactiveSec")); text != "" {
		period, err = parseSpan(text)
		period = max(period, time.Second)
	}
	delay := cmp.Or(settings.last("OnBootSec"), settings.last("OnStartupSec"), settings.last("OnActiveSec"))
	if delay != "" && err == nil {
		wait, err = parseSpan(delay)
	}
	return wait, period, err
}

func timerTarget(name string, settings unit) string {
	return serviceName(cmp.Or(settings.last("Unit"), strings.TrimSuffix(name, ".timer")))
}

func (g *Guest) startTimer(name string, settings unit) error {
	wait, period, err := g.timing(settings)
	target := timerTarget(name, settings)
	switch {
	case err != nil:
		return err
	case !g.hasService(target):
		return fmt.Errorf("unit %s to trigger not loaded", unitName(target))
	}
	// A timer that counts only from its service's last run never fires if there has been none.
	if _, hasRun := g.Services[target]; wait < 0 && hasRun {
		wait = period
	}
	if wait >= 0 {
		g.change(name, func(timer *Service) { timer.Due = g.Host.Sim.Elapsed() + wait })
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
