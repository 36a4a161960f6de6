package learn

import (
	"testing"
	"time"
)

func TestContinueGoesOnFromTheLatestVisit(t *testing.T) {
	at := func(url string, minute int64, done bool) item {
		return item{URL: url, Done: done, visited: time.Unix(60*minute, 0)}
	}
	for want, all := range map[string]items{
		"first":        {{URL: "first"}, {URL: "b"}},
		"unfinished":   {{URL: "skipped"}, at("unfinished", 2, false), at("c", 1, true), {URL: "d"}},
		"after a pass": {at("given up", 1, false), at("b", 2, true), at("c", 0, true), {URL: "after a pass"}},
		"left behind":  {{URL: "left behind"}, at("b", 1, true)},
	} {
		if got := all.Continue(); got == nil || got.URL != want {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	if got := (items{at("a", 1, true)}).Continue(); got != nil {
		t.Errorf("a finished course continues at %+v", got)
	}
}
