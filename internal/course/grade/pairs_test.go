package grade

import (
	"errors"
	"testing"
)

func TestTheEarlierJobsErrorWinsEvenIfItComesLast(t *testing.T) {
	earlier := errors.New("earlier")
	laterFailed := make(chan struct{})
	err := inPairs([]func() error{
		func() error { <-laterFailed; return earlier },
		func() error { close(laterFailed); return errors.New("later") },
		func() error { t.Error("a job began after a failure"); return nil },
	})
	if !errors.Is(err, earlier) {
		t.Errorf("got %v", err)
	}
}
