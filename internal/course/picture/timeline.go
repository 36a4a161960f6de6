package picture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// Timeline shows when things happened, in seconds from the first of them.
type Timeline struct {
	Origin
	Seconds float64  `json:"seconds"`
	Lanes   []Lane   `json:"lanes"`
	Text    []string `json:"text"`
}

// Lane is what happened to one subject.
type Lane struct {
	Subject string `json:"subject"`
	Spans   []Span `json:"spans"`
}

// Span is one event.
type Span struct {
	Kind   string  `json:"kind"`
	Detail string  `json:"detail,omitempty"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	Failed bool    `json:"failed,omitempty"`
}

const maxSpans = 300

// drawTimeline takes events by starting time.
func drawTimeline(events []sim.Event) *Timeline {
	// What init downloads is worth a line only when no resource was touched.
	if slices.ContainsFunc(events, func(event sim.Event) bool { return event.Address != "" }) {
		events = slices.DeleteFunc(slices.Clone(events), func(event sim.Event) bool {
			return strings.HasPrefix(event.Kind, "provider_") && !event.Failed
		})
	}
	if len(events) == 0 {
		return nil
	}
	timeline := &Timeline{}
	origin := events[0].Start
	laneOf := map[string]int{}
	for _, event := range events[:min(len(events), maxSpans)] {
		subject := cmp.Or(event.Address, event.Object, "lab")
		if _, ok := laneOf[subject]; !ok {
			laneOf[subject] = len(timeline.Lanes)
			timeline.Lanes = append(timeline.Lanes, Lane{Subject: subject})
		}
		span := Span{event.Kind, event.Detail, (event.Start - origin).Seconds(), (event.End - origin).Seconds(), event.Failed}
		lane := &timeline.Lanes[laneOf[subject]]
		lane.Spans = append(lane.Spans, span)
		timeline.Seconds = max(timeline.Seconds, span.End)
		timeline.Text = append(timeline.Text, span.words(subject))
	}
	if len(events) > maxSpans {
		timeline.Text = append(timeline.Text, fmt.Sprintf("%d later events are not shown.", len(events)-maxSpans))
	}
	return timeline
}

func (s Span) words(subject string) string {
	what := strings.ReplaceAll(s.Kind, "_", " ") + aside(s.Detail)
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
