// Bench measures tfdojo beside real Terraform and tflint, and prints the table of docs/performance.md.
// It needs Linux, and sends load only to a server of its own on loopback. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
)

type benchmark struct {
	tfdojo, reference, exercise string
	learners                    int
	length                      time.Duration
	scratch                     string
	course                      *course.Course
	// plan and tflint are the yardsticks.
	plan, tflint time.Duration
}

func main() {
	b := &benchmark{}
	flag.StringVar(&b.tfdojo, "tfdojo", "", "the stripped binary, by its absolute path")
	flag.StringVar(&b.reference, "reference", "", "the folder of the real tools")
	flag.StringVar(&b.exercise, "exercise", "", "the exercise on which to compare check with tflint")
	flag.IntVar(&b.learners, "learners", 1000, "the size of the room")
	flag.DurationVar(&b.length, "length", 2*time.Minute, "how long the room works")
	only := flag.String("only", "check,verdicts,room,scale,start,sizes", "the parts to run")
	flag.Parse()
	debug.SetGCPercent(800) // this program shares its cores with the server
	if err := b.run(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *benchmark) run(only []string) error {
	library, err := course.Open(course.Builtin())
	if err != nil {
		return err
	}
	b.course = library.Current()
	b.scratch, err = os.MkdirTemp("", "tfdojo-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Println("| Work | Measured | Target | Met |\n| --- | --- | --- | --- |")
	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"", b.yardsticks}, {"verdicts", b.verdicts}, {"check", b.check}, {"room", b.room},
		{"scale", b.scale}, {"start", b.start}, {"sizes", b.sizes},
	} {
		if part.name == "" || slices.Contains(only, part.name) {
			if err := part.measure(); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

// row is one line of the table. A yardstick has no target.
type row struct {
	work, measured, target string
	met                    bool
}

func report(r row) {
	met := "**no**"
	switch {
	case r.target == "":
		met = ""
	case r.met:
		met = "yes"
	}
	fmt.Printf("| %s | %s | %s | %s |\n", r.work, r.measured, r.target, met)
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}

// median times work, after one run that warms it up.
func median(runs int, work func() error) (time.Duration, error) {
	times := make([]time.Duration, runs+1)
	for i := range times {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return percentile(times[1:], 50), nil
}
