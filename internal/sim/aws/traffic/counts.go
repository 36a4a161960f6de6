package traffic

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Counts is what has become of the clients' requests.
type Counts struct {
	New       counts `json:"new"`
	Returning counts `json:"returning"`
	Last      counts `json:"last"`
	// Series' entries never change once they are added.
	Series []period `json:"series"`
	// Mark is the first entry of Series that came after the latest reset.
	Mark int `json:"mark,omitempty"`
	// Ever outlasts a reset, and so does Unwatched: the time for which the clients have been stopped.
	Ever      counts        `json:"ever"`
	Unwatched time.Duration `json:"unwatched,omitempty"`
}

// reset clears what the console shows. What a check reads of a step, or of the whole lab, stays.
func (c *Counts) reset() {
	c.New = counts{}
	c.Returning = counts{}
	c.Mark = len(c.Series)
}

func (c Counts) sinceReset() []period { return c.Series[c.Mark:] }

// counts are fractions, since a share of a few requests need not be a whole number.
type counts struct {
	Versions amounts `json:"versions,omitempty"`
	Errors   amounts `json:"errors,omitempty"`
	Groups   amounts `json:"groups,omitempty"`
}

type period struct {
	Start time.Duration `json:"start"`
	End   time.Duration `json:"end"`
	counts
}

type amounts map[string]float64

func (a *amounts) add(key string, amount float64) {
	if key == "" || amount == 0 {
		return
	}
	if *a == nil {
		*a = amounts{}
	}
	(*a)[key] += amount
}

func (a *amounts) merge(other amounts) {
	for key, amount := range other {
		a.add(key, amount)
	}
}

// total adds in a fixed order, so that rounding is the same in every run.
func (a amounts) total() (sum float64) {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		sum += a[key]
	}
	return sum
}

func (c *counts) record(group string, result outcome, amount float64) {
	c.Versions.add(result.version, amount)
	c.Errors.add(result.fault, amount)
	c.Groups.add(group, amount)
}

func (c *counts) merge(others ...counts) {
	for _, other := range others {
		c.Versions.merge(other.Versions)
		c.Errors.merge(other.Errors)
		c.Groups.merge(other.Groups)
	}
}

func sum(parts ...counts) (total counts) {
	total.merge(parts...)
	return total
}

func (c Counts) clone() Counts {
	c.New = sum(c.New)
	c.Returning = sum(c.Returning)
	c.Last = sum(c.Last)
	c.Ever = sum(c.Ever)
	c.Series = slices.Clip(c.Series)
	return c
}

// maxSeries is how many periods are kept. The oldest give way.
const maxSeries = 500

func (c *Counts) add(from, to time.Duration, fresh, returning counts) {
	c.New.merge(fresh)
	c.Returning.merge(returning)
	c.Last.merge(fresh, returning)
	c.Ever.merge(fresh, returning)
	both := sum(fresh, returning)
	both.Groups = nil
	dropped := max(0, len(c.Series)+1-maxSeries)
	c.Series = append(c.Series[dropped:], period{Start: from, End: to, counts: both})
	c.Mark = max(0, c.Mark-dropped)
}

// whole rounds to the nearest, except that anything at all is at least one: a failure never rounds away.
func whole(amount float64) int {
	if amount < 1e-6 {
		return 0
	}
	return max(int(math.Round(amount)), 1)
}

func (a amounts) whole() map[string]int {
	rounded := map[string]int{}
	for key, amount := range a {
		rounded[key] = whole(amount)
	}
	return rounded
}

func (c counts) tally() Tally {
	failed := c.Errors.total()
	requests := failed + c.Versions.total()
	percent := func(amount float64) float64 { return math.Round(amount/max(requests, 1e-6)*1e4) / 100 }
	tally := Tally{
		Requests:      whole(requests),
		Failed:        whole(failed),
		FailedPercent: percent(failed),
		Versions:      c.Versions.whole(),
		Errors:        c.Errors.whole(),
		Groups:        c.Groups.whole(),
		Percent:       map[string]float64{},
	}
	for version, amount := range c.Versions {
		tally.Percent[version] = percent(amount)
	}
	return tally
}
