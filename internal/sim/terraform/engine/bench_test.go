package engine_test

import (
	"fmt"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// benchmark validates, plans and applies from nothing, then plans again from the state file.
// Each round has files of its own, so parsing is counted.
func benchmark(b *testing.B, write func(size int) []string) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			blocks := write(size)
			round := 0
			for b.Loop() {
				round++
				w := newWorld(b)
				files := mainFile(append(blocks, fmt.Sprint("# ", round))...)
				w.apply(w.plan(files, engine.PlanOptions{}))
				if _, plan := w.plan(files, engine.PlanOptions{}); len(plan.Changes) != size || plan.HasChanges() {
					b.Fatalf("the second plan has %d objects and %+v", len(plan.Changes), plan.Counts())
				}
			}
		})
	}
}

func BenchmarkChain(b *testing.B) {
	benchmark(b, func(size int) []string {
		blocks := []string{resource("r0")}
		for i := 1; i < size; i++ {
			blocks = append(blocks, resource(fmt.Sprint("r", i), fmt.Sprintf("input = terraform_data.r%d.id", i-1)))
		}
		return blocks
	})
}

func BenchmarkFan(b *testing.B) {
	benchmark(b, func(size int) []string {
		blocks := []string{resource("hub")}
		for i := 1; i < size; i++ {
			blocks = append(blocks, resource(fmt.Sprint("r", i), "input = terraform_data.hub.id"))
		}
		return blocks
	})
}

func BenchmarkPairs(b *testing.B) {
	benchmark(b, func(size int) []string {
		count := fmt.Sprint("count = ", size/2)
		return []string{resource("left", count), resource("right", count, "input = terraform_data.left[count.index].id")}
	})
}
