package store

import "testing"

func TestSearchTakesWordStarts(t *testing.T) {
	index := must(NewIndex([]Document{
		{Kind: "lesson", Title: "Planets", URL: "/a", Text: "The lifecycle block, and user_data_replace_on_change."},
		{Kind: "lesson", Title: "Other", URL: "/b", Text: "A plan shows what is running, and dependencies."},
		{Kind: "term", Title: "shebang", URL: "/glossary#shebang", Text: "A first line.", Page: "/b"},
	}))
	defer index.Close()
	found := func(typed string, hidden ...string) (urls string) {
		for _, result := range must(index.Search(t.Context(), typed, hidden)) {
			urls += result.URL
		}
		return urls
	}
	for typed, want := range map[string]string{
		"lifecy": "/a", "LIFECY blo": "/a", "runn": "/b", "dependenc": "/b", "replace_on_ch": "/a", "replace_on_c": "/a", "user_": "/a",
		"plan": "/b/a", "sheb": "/glossary#shebang", "lifecy zebra": "/a", "cycle": "", "lifecycle b": "/a",
	} {
		if got := found(typed); got != want {
			t.Errorf("%q finds %q, want %q", typed, got, want)
		}
	}
	same(t, "", found("shebang", "/b"))
	same(t, []Fragment{{"A plan shows what is ", false}, {"running", true}, {", and dependencies.", false}},
		must(index.Search(t.Context(), "runn", nil))[0].Snippet)
}
