package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim"
)

const maxSpans = 300

// drawTimeline takes events by starting time.
func drawTimeline(events []sim.Event) *picture.Timeline {
	// What init downloads is worth a line only when no resource was touched.
	if slices.ContainsFunc(events, func(event sim.Event) bool { return event.Address != "" }) {
		events = slices.DeleteFunc(slices.Clone(events), func(event sim.Event) bool {
			return strings.HasPrefix(event.Kind, "provider_") && !event.Failed
		})
	}
	if len(events) == 0 {
		return nil
	}
	timeline := &picture.Timeline{}
	origin := events[0].Start
	laneOf := map[string]int{}
	for _, event := range events[:min(len(events), maxSpans)] {
		subject := cmp.Or(event.Address, event.Object, "lab")
		if _, ok := laneOf[subject]; !ok {
			laneOf[subject] = len(timeline.Lanes)
			timeline.Lanes = append(timeline.Lanes, picture.Lane{Subject: subject})
		}
		span := picture.Span{
			Kind:   event.Kind,
			Detail: event.Detail,
			Start:  (event.Start - origin).Seconds(),
			End:    (event.End - origin).Seconds(),
			Failed: event.Failed,
		}
		lane := &timeline.Lanes[laneOf[subject]]
		lane.Spans = append(lane.Spans, span)
		timeline.Seconds = max(timeline.Seconds, span.End)
		timeline.Text = append(timeline.Text, describeSpan(span, subject))
	}
	if len(events) > maxSpans {
		timeline.Text = append(timeline.Text, fmt.Sprintf("%d later events are not shown.", len(events)-maxSpans))
	}
	return timeline
}

func describeSpan(s picture.Span, subject string) string {
	what := strings.ReplaceAll(s.Kind, "_", " ") + picture.Aside(s.Detail)
	if s.Failed {
		what += ", which failed"
	}
	return fmt.Sprintf("%s, %s: %s.", during(s.Start, s.End), subject, what)
}

func during(start, end float64) string {
	clock := func(seconds float64) time.Duration {
		return time.Duration(seconds * float64(time.Second)).Round(time.Second)
	}
	if clock(start) == clock(end) {
		return fmt.Sprint("At ", clock(start))
	}
	return fmt.Sprintf("From %s to %s", clock(start), clock(end))
}
