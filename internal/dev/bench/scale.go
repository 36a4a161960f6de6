package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// scale runs in this process, so that starting one does not flatter the ratio.
func (b *benchmark) scale() error {
	for _, shape := range []struct {
		name   string
		parent func(i int) int
	}{{"chain", func(i int) int { return i - 1 }}, {"fan", func(int) int { return 0 }}} {
		smallTime, smallBytes, err := applyAndPlan(100, shape.parent)
		if err != nil {
			return err
		}
		largeTime, largeBytes, err := applyAndPlan(1000, shape.parent)
		if err != nil {
			return err
		}
		slower := ratio(largeTime, smallTime)
		larger := largeBytes / smallBytes
		report(row{
			work:     "apply and plan again, 1,000 resources against 100, as a " + shape.name,
			measured: fmt.Sprintf("%s; %.1f times the time, %.1f times the memory allocated", millis(largeTime), slower, larger),
			target:   "15 times at most",
			met:      max(slower, larger) <= 15,
		})
	}
	return nil
}

func applyAndPlan(resources int, parent func(int) int) (took time.Duration, allocated float64, err error) {
	var source strings.Builder
	source.WriteString("resource \"terraform_data\" \"r0\" {}\n")
	for i := 1; i < resources; i++ {
		fmt.Fprintf(&source, "resource \"terraform_data\" \"r%d\" {\n  input = terraform_data.r%d.id\n}\n", i, parent(i))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	took, err = median(7, func() error {
		world := lab.New()
		if err := world.SetFiles(map[string]string{"main.tf": source.String() + "# " + time.Now().String() + "\n"}); err != nil {
			return err
		}
		if result := world.Run(lab.Script{Text: "terraform apply -auto-approve && terraform plan -detailed-exitcode"}); result.Exit != 0 {
			return fmt.Errorf("exit status %d: %s", result.Exit, result.Stderr)
		}
		return nil
	})
	runtime.ReadMemStats(&after)
	return took, float64(after.TotalAlloc - before.TotalAlloc), err
}
