package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	maxQueryWords = 16
	maxResults    = 40
	// maxCompletions is how many words one typed start can stand for.
	maxCompletions = 64
	// markMatch stands on both sides of each match in a snippet.
	markMatch = "\x02"
)

// Document is one thing that a search can find.
type Document struct {
	// Kind is "lesson", "exercise", "error" or "term".
	Kind  string `json:"kind"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Text  string `json:"-"`
	// Page is the URL of the lesson or exercise that it comes from, and is hidden with. Empty means URL.
	Page string `json:"-"`
}

// Result is a document that matched.
type Result struct {
	Document
	Snippet []Fragment `json:"snippet"`
}

// Fragment is a run of plain text that did or did not match.
type Fragment struct {
	Text  string `json:"text"`
	Match bool   `json:"match"`
}

// Index is a full-text index in memory. It follows the course, not the learner, so it has no place in the data folder.
type Index struct {
	db *sql.DB
	// words are all that the documents hold, in lower case and in order.
	words []string
}

// NewIndex indexes documents.
func NewIndex(documents []Document) (*Index, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	_, err = db.Exec(`CREATE VIRTUAL TABLE documents USING fts5 (title, text, kind UNINDEXED, url UNINDEXED, page UNINDEXED,
		tokenize = 'porter unicode61')`)
	for _, d := range documents {
		if err == nil {
			_, err = db.Exec(`INSERT INTO documents VALUES (?, ?, ?, ?, ?)`, d.Title, d.Text, d.Kind, d.URL, cmp.Or(d.Page, d.URL))
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Index{db, vocabulary(documents)}, nil
}

func vocabulary(documents []Document) []string {
	words := map[string]bool{}
	for _, d := range documents {
		for _, word := range wordsOf(strings.ReplaceAll(strings.ToLower(d.Title+" "+d.Text), "_", " ")) {
			words[word] = true
		}
	}
	return slices.Sorted(maps.Keys(words))
}

// Close frees the index.
func (x *Index) Close() error { return x.db.Close() }

// Search returns the best matches for what a person typed, leaving out the documents of the hidden pages. An error heading
// that it quotes comes first, then what has every word, then what has words that start so. Failing those, what has the most.
func (x *Index) Search(ctx context.Context, typed string, hidden []string) ([]Result, error) {
	words := wordsOf(typed)
	if len(words) == 0 {
		return []Result{}, nil
	}
	var whole, starts []string
	for _, word := range words[:min(len(words), maxQueryWords)] {
		whole = append(whole, `"`+word+`"`)
		starts = append(starts, x.startingWith(word))
	}
	headings, err := x.match(ctx, strings.Join(whole, " OR "), "error", hidden)
	if err != nil {
		return nil, err
	}
	quoted := slices.DeleteFunc(headings, func(r Result) bool { return !strings.Contains(phrase(typed), phrase(r.Title)) })
	results, err := x.matchInTurn(ctx, hidden, strings.Join(whole, " AND "), strings.Join(starts, " AND "))
	if err == nil && len(results) == 0 {
		results, err = x.matchInTurn(ctx, hidden, strings.Join(whole, " OR "), strings.Join(starts, " OR "))
	}
	return merged(quoted, results), err
}

// startingWith is a query for the words that start with typed. FTS5's own prefix query will not do, because it compares stems:
// "lifecy" becomes "lifeci", which does not start "lifecycl".
func (x *Index) startingWith(typed string) string {
	// The index parts words at an underscore, so only what follows the last can be unfinished.
	cut := strings.LastIndex(typed, "_") + 1
	head, start := typed[:cut], strings.ToLower(typed[cut:])
	choices := []string{typed}
	first, _ := slices.BinarySearch(x.words, start)
	for _, word := range x.words[first:min(first+maxCompletions, len(x.words))] {
		// One letter alone starts too many words to mean any of them.
		if len(typed) > 1 && start != "" && strings.HasPrefix(word, start) {
			choices = append(choices, head+word)
		}
	}
	return `("` + strings.Join(choices, `" OR "`) + `")`
}

func (x *Index) matchInTurn(ctx context.Context, hidden []string, queries ...string) ([]Result, error) {
	var results []Result
	for _, query := range queries {
		more, err := x.match(ctx, query, "", hidden)
		if err != nil {
			return nil, err
		}
		results = merged(results, more)
	}
	return results, nil
}

// merged adds to first what it lacks of second, up to the limit. It is never nil.
func merged(first, second []Result) []Result {
	results := append([]Result{}, first...)
	for _, result := range second {
		known := slices.ContainsFunc(first, func(r Result) bool { return r.URL == result.URL && r.Title == result.Title })
		if !known && len(results) < maxResults {
			results = append(results, result)
		}
	}
	return results
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// phrase has a space on both sides of each word, so that one holds another only in whole words.
func phrase(text string) string { return " " + strings.ToLower(strings.Join(wordsOf(text), " ")) + " " }

// match runs an FTS5 query over the documents of one kind, or of all if kind is empty.
func (x *Index) match(ctx context.Context, query, kind string, hidden []string) ([]Result, error) {
	results, err := all(ctx, x.db, func(r *Result) []any { return []any{&r.Kind, &r.Title, &r.URL, &r.Text} },
		`SELECT kind, title, url, snippet(documents, 1, ?1, ?1, '…', 28) FROM documents
		WHERE documents MATCH ?2 AND rank MATCH 'bm25(8, 1)' AND ?5 IN ('', kind)
			AND page NOT IN (SELECT value FROM json_each(?3)) ORDER BY rank LIMIT ?4`,
		markMatch, query, asJSON{append([]string{}, hidden...)}, maxResults, kind)
	for i := range results {
		for n, text := range strings.Split(results[i].Text, markMatch) {
			results[i].Snippet = append(results[i].Snippet, Fragment{Text: text, Match: n%2 == 1})
		}
	}
	return results, err
}
