package sim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

func TestTasksOverlapOnTheClock(t *testing.T) {
	s := sim.New(sim.State{})
	var log []string
	note := func(what string) { log = append(log, fmt.Sprint(what, "@", s.Elapsed())) }
	slow := s.Go(func() { s.Sleep(3 * time.Second); note("slow") })
	s.Go(func() { s.Sleep(time.Second); note("quick"); slow.Wait(sim.Forever); note("after") })
	s.Go(func() { s.Sleep(time.Second); note("tie") })
	if slow.Wait(2 * time.Second) {
		t.Error("the wait outlasted its timeout")
	}
	note("outside")
	s.Settle(time.Hour)
	const want = "quick@1s tie@1s outside@2s slow@3s after@3s"
	if got := strings.Join(log, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if s.Elapsed() != 3*time.Second {
		t.Errorf("settling took until %s", s.Elapsed())
	}
}

func TestSettleKillsWhatNeverEnds(t *testing.T) {
	s := sim.New(sim.State{})
	cleaned := false
	endless := s.Go(func() {
		defer func() { cleaned = true }()
		for {
			s.Sleep(time.Second)
		}
	})
	s.Settle(time.Minute)
	if !cleaned || !endless.Done() || s.Elapsed() != time.Minute {
		t.Errorf("cleaned %v, done %v, at %s", cleaned, endless.Done(), s.Elapsed())
	}
}

func TestAwaitGivesUpWhenNothingCanNotify(t *testing.T) {
	if sim.New(sim.State{}).Await(&sim.Signal{}, sim.Forever, func() bool { return false }) {
		t.Error("got ready")
	}
}

func TestObserversSeeEverySpanOnce(t *testing.T) {
	s := sim.New(sim.State{})
	var seen time.Duration
	s.OnAdvance(func(from, to time.Duration) { seen += to - from })
	s.Go(func() { s.Sleep(7 * time.Second) })
	s.Sleep(10 * time.Second)
	if seen != 10*time.Second {
		t.Errorf("saw %s", seen)
	}
}

func TestDrawsRepeatAcrossLabsOnly(t *testing.T) {
	first := sim.New(sim.State{})
	a := first.Hex(16)
	if again := sim.New(sim.State{}).Hex(16); again != a {
		t.Errorf("a new lab drew %s, then %s", a, again)
	}
	if sim.New(first.State()).Hex(16) == a {
		t.Error("a continued lab drew the same id twice")
	}
}

func TestTheFirstHaltStands(t *testing.T) {
	s := sim.New(sim.State{})
	s.NotSimulated("the command %q", "docker")
	if got := s.TooLarge("anything").Error(); got != `Not simulated: the command "docker"` {
		t.Error(got)
	}
}
