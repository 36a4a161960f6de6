package teach

import (
	"slices"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

func TestTheProjectorShowsWhereTheClassIs(t *testing.T) {
	// Each exercise has its own number of passes, which tells them apart.
	exercises := func(trying ...int) []workshop.Tally {
		var tallies []workshop.Tally
		for index, count := range trying {
			tallies = append(tallies, workshop.Tally{Released: true, Passed: index + 1, Trying: count})
		}
		return tallies
	}
	untouched := slices.Repeat([]workshop.Tally{{Released: true}}, 7)
	unreleased := workshop.Tally{Passed: 99}
	for _, test := range []struct {
		about     string
		all       []workshop.Tally
		hasAgenda bool
		want      []int
	}{
		{"most are at the start", exercises(9, 0, 0, 0, 0, 0, 0, 1), false, []int{1, 2, 3, 4, 5, 6}},
		{"most are at the end", exercises(1, 0, 0, 0, 0, 0, 0, 9), false, []int{3, 4, 5, 6, 7, 8}},
		{"a tie goes to the later", exercises(0, 0, 0, 5, 0, 0, 0), false, []int{2, 3, 4, 5, 6, 7}},
		{"without an agenda, only the begun", slices.Concat(untouched, exercises(1)), false, []int{1}},
		{"with one, not past the begun", slices.Concat(exercises(0), untouched), true, []int{1, 0, 0, 0, 0, 0}},
		{"never the unreleased", append(exercises(1), unreleased), true, []int{1}},
	} {
		var got []int
		for _, tally := range busiest(test.all, test.hasAgenda) {
			got = append(got, tally.Passed)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.about, got, test.want)
		}
	}
}
