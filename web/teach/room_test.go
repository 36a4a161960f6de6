package teach

import (
	"testing"
	"time"
)

func TestAgo(t *testing.T) {
	room := roomView{Now: time.Date(2026, time.March, 4, 12, 0, 0, 0, time.Local)}
	for since, want := range map[time.Duration]string{
		59 * time.Second:  "just now",
		45 * time.Minute:  "45 min ago",
		185 * time.Minute: "3 h 05 min ago",
		48 * time.Hour:    "2 Mar 2026",
	} {
		if got := room.Ago(room.Now.Add(-since)); got != want {
			t.Errorf("%s ago is %q, want %q", since, got, want)
		}
	}
}
