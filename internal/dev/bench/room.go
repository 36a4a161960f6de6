package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
)

// load is what a room's browsers have seen.
type load struct {
	end  time.Time
	work sync.WaitGroup

	mu               sync.Mutex
	checks           []time.Duration
	requests, errors int
	firstError       error
	megabytes        float64
}

// every does a thing at each interval until the end. phase, from 0 to 1, spreads the learners out.
func (l *load) every(interval time.Duration, phase float64, do func() error) {
	l.work.Go(func() {
		for next := time.Now().Add(time.Duration(phase * float64(interval))); next.Before(l.end); next = next.Add(interval) {
			time.Sleep(time.Until(next))
			err := do()
			l.mu.Lock()
			l.requests++
			if err != nil {
				l.errors++
				l.firstError = cmp.Or(l.firstError, err)
			}
			l.mu.Unlock()
		}
	})
}

func (l *load) learn(v *visitor, exercise *course.Exercise, phase func() float64) {
	typed := func() course.Files { return edited(exercise, time.Now().String()) }
	saved := draft{}
	l.every(5*time.Second, phase(), func() error {
		return v.api(http.MethodPut, "/exercises/"+exercise.ID+"/draft", draft{typed(), saved.Revision}, &saved)
	})
	l.every(5*time.Second, phase(), func() error {
		return v.api(http.MethodPost, "/editor/lint", map[string]any{"files": typed()}, nil)
	})
	l.every(3*time.Second, phase(), func() error {
		_, err := v.get("/api/v1/room?exercise=" + exercise.ID)
		return err
	})
	l.every(30*time.Second, phase(), func() error {
		start := time.Now()
		err := v.check(exercise, typed())
		l.mu.Lock()
		defer l.mu.Unlock()
		l.checks = append(l.checks, time.Since(start))
		return err
	})
}

func (b *benchmark) room() error {
	site, err := b.serve("--workshop")
	if err != nil {
		return err
	}
	defer site.stop()
	instructor := site.visitor()
	if _, err := instructor.get(site.printed(`Instructor link: http://[^/]+(\S+)`)); err != nil {
		return err
	}
	learners := make([]*visitor, b.learners)
	for i := range learners {
		learners[i] = site.visitor()
		person := map[string]string{"code": site.printed(`Room code: (.+)`), "name": fmt.Sprint("Learner ", i)}
		if err := learners[i].api(http.MethodPost, "/join", person, nil); err != nil {
			return err
		}
	}
	l := &load{end: time.Now().Add(b.length)}
	chance := rand.New(rand.NewPCG(1, 1)) // the same room in every run
	for i, learner := range learners {
		l.learn(learner, b.course.Exercises[i%len(b.course.Exercises)], chance.Float64)
	}
	l.every(time.Second, 0, func() error {
		l.megabytes = max(l.megabytes, site.megabytes())
		_, err := instructor.get("/teach")
		return err
	})
	l.work.Wait()
	if l.firstError != nil {
		log.Print(l.firstError)
	}
	slow := percentile(l.checks, 95)
	report(row{
		work:     fmt.Sprintf("%d learners and the board for %s", b.learners, b.length),
		measured: fmt.Sprintf("%d errors in %d requests", l.errors, l.requests),
		target:   "none",
		met:      l.errors == 0,
	})
	report(row{
		work:     "their checks, 95th percentile",
		measured: fmt.Sprintf("%s, %.3f of the plan", millis(slow), ratio(slow, b.plan)),
		target:   "under 0.1",
		met:      slow < b.plan/10,
	})
	report(row{
		work:     "peak memory of the server and its workers",
		measured: fmt.Sprintf("%.0f MB", l.megabytes),
		target:   "under 400 MB",
		met:      l.megabytes < 400,
	})
	return nil
}
