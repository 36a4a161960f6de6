package traffic

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Counts is what has become of the clients' requests.
type Counts struct {
	New       Fractions
	Returning Fractions
	Last      Fractions
	// Series' entries never change once they are added.
	Series []Period
	// Mark is the first entry of Series that came after the latest reset.
	Mark int
	// Ever outlasts a reset, and so does Unwatched: the time for which the clients have been stopped.
	Ever      Fractions
	Unwatched time.Duration
}

// reset clears what the console shows. What a check reads of a step, or of the whole lab, stays.
func (c *Counts) reset() {
	c.New = Fractions{}
	c.Returning = Fractions{}
	c.Mark = len(c.Series)
}

func (c Counts) sinceReset() []Period { return c.Series[c.Mark:] }

// Fractions count requests, of which a share need not be a whole number.
type Fractions struct {
	Versions amounts
	Errors   amounts
	Groups   amounts
}

// Period is the requests of one stretch of time.
type Period struct {
	Start time.Duration
	End   time.Duration
	Fractions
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

func (c *Fractions) record(group string, result outcome, amount float64) {
	c.Versions.add(result.version, amount)
	c.Errors.add(result.fault, amount)
	c.Groups.add(group, amount)
}

func (c *Fractions) merge(others ...Fractions) {
	for _, other := range others {
		c.Versions.merge(other.Versions)
		c.Errors.merge(other.Errors)
		c.Groups.merge(other.Groups)
	}
}

func sum(parts ...Fractions) (total Fractions) {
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

func (c *Counts) add(from, to time.Duration, fresh, returning Fractions) {
	c.New.merge(fresh)
	c.Returning.merge(returning)
	c.Last.merge(fresh, returning)
	c.Ever.merge(fresh, returning)
	both := sum(fresh, returning)
	both.Groups = nil
	dropped := max(0, len(c.Series)+1-maxSeries)
	c.Series = append(c.Series[dropped:], Period{Start: from, End: to, Fractions: both})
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

func (c Fractions) tally() Tally {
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
