package draw

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
)

// maxPeriods keeps each one wide enough to see. The latest are kept.
const maxPeriods = 200

func drawTraffic(series []traffic.Bucket) *picture.Traffic {
	if len(series) == 0 {
		return nil
	}
	drawn := &picture.Traffic{Versions: []string{}}
	if left := len(series) - maxPeriods; left > 0 {
		series = series[left:]
		drawn.Text = []string{"Earlier traffic is not shown."}
	}
	for _, bucket := range series {
		for _, version := range slices.Sorted(maps.Keys(bucket.Versions)) {
			if !slices.Contains(drawn.Versions, version) {
				drawn.Versions = append(drawn.Versions, version)
			}
		}
	}
	origin := series[0].Start
	for _, bucket := range series {
		period := picture.Period{Start: bucket.Start - origin, End: bucket.End - origin, Served: []int{}, Failed: bucket.Failed}
		var counts []string
		for _, version := range drawn.Versions {
			served := bucket.Versions[version]
			period.Served = append(period.Served, served)
			if served > 0 {
				counts = append(counts, fmt.Sprintf("%s answered %d", version, served))
			}
		}
		counts = append(counts, fmt.Sprintf("%d failed", period.Failed))
		drawn.Periods = append(drawn.Periods, period)
		drawn.Text = append(drawn.Text, during(period.Start, period.End)+": "+strings.Join(counts, ", ")+".")
	}
	return drawn
}
