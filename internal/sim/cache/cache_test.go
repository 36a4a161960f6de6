package cache_test

import (
	"fmt"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/cache"
)

func has(table *cache.Table[int], text string) bool {
	_, found := table.Find("", []byte(text))
	return found
}

func TestAResultIsFoundByItsNameAndText(t *testing.T) {
	table := cache.New[int](10)
	table.Put("a.tf", []byte("x"), 1)
	table.Put("b.tf", []byte("x"), 2)
	if got, found := table.Find("a.tf", []byte("x")); !found || got != 1 {
		t.Errorf("got %d, %v", got, found)
	}
	if _, found := table.Find("a.tf", []byte("y")); found {
		t.Error("another text was found")
	}
}

func TestWhatWasUsedLongestAgoGoesFirst(t *testing.T) {
	table := cache.New[int](6)
	for _, text := range []string{"aa", "bb", "cc", "cc", "aa", "dd"} {
		table.Put("", []byte(text), 0)
	}
	for text, want := range map[string]bool{"aa": true, "bb": false, "cc": true, "dd": true} {
		if has(table, text) != want {
			t.Errorf("%s kept: %v", text, !want)
		}
	}
}

func TestALargeTextIsKeptAlone(t *testing.T) {
	table := cache.New[int](4)
	table.Put("", []byte("a"), 0)
	table.Put("", []byte("too large"), 0)
	if has(table, "a") || !has(table, "too large") {
		t.Error("the large text did not displace the small one")
	}
	table.Put("", []byte("b"), 0)
	if has(table, "too large") {
		t.Error("the large text outlived the next")
	}
}

func TestEmptyTextsAreBoundedToo(t *testing.T) {
	table := cache.New[int](4)
	for i := range 1000 {
		table.Put(fmt.Sprint(i), nil, i)
	}
	if _, found := table.Find("0", nil); found {
		t.Error("the first of a thousand is still there")
	}
}

func TestACloneChangesApart(t *testing.T) {
	table := cache.New[int](10)
	table.Put("", []byte("before"), 0)
	twin := table.Clone()
	twin.Put("", []byte("late"), 0)
	if !has(twin, "before") || has(table, "late") {
		t.Error("the clone lacks an entry, or has added one to the original")
	}
}

func TestANilTableKeepsNothing(t *testing.T) {
	var table *cache.Table[int]
	table.Put("", []byte("a"), 1)
	if has(table, "a") || has(table.Clone(), "a") {
		t.Error("found")
	}
}
