package page

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

// timerLingers is how long pages go on saying that time is up.
const timerLingers = 5 * time.Minute

// Timer is a room's timer, for a page to count down. It gives the time left, not the time of its end, because the
// clocks in a room disagree.
type Timer struct {
	Label  string `json:"label"`
	Millis int64  `json:"remaining_ms"`
}

// TimerOf is nil if no timer is set, or it ran out a while ago.
func TimerOf(room *workshop.Room, now time.Time) *Timer {
	left := room.TimerEndsAt.Sub(now)
	if left < -timerLingers {
		return nil
	}
	return &Timer{Label: room.TimerLabel, Millis: max(left.Milliseconds(), 0)}
}
