package workshop

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

const (
	// A whole room shares an address, so the burst covers a room's typing mistakes. At this rate a search of the
	// room codes takes years.
	guessesPerSecond = 2
	guessBurst       = 100

	requestsPerSecond = 50
	requestBurst      = 300
)

// Admit counts one request against its learner, and refuses it if they are sending too many.
func (w *Workshop) Admit(learner store.LearnerID) error {
	now := w.store.Now()
	allowed := w.requests.bucket(learner, now).AllowN(now, 1)
	if !allowed {
		return refuse(TooFast, "That is too many requests at once. Try again in a moment.")
	}
	return nil
}

// limiter is a token bucket for each key.
type limiter[K comparable] struct {
	perSecond rate.Limit
	burst     int

	mu      sync.Mutex
	buckets map[K]*rate.Limiter
	swept   time.Time
}

func newLimiter[K comparable](perSecond rate.Limit, burst int) *limiter[K] {
	return &limiter[K]{perSecond: perSecond, burst: burst, buckets: map[K]*rate.Limiter{}}
}

func (l *limiter[K]) bucket(key K, now time.Time) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		maps.DeleteFunc(l.buckets, func(_ K, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(l.burst) })
	}
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(l.perSecond, l.burst)
	}
	return l.buckets[key]
}
