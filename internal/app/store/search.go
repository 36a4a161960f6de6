package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"unicode"
)

const (
	maxQueryWords = 16
	maxResults    = 40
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
type Index struct{ db *sql.DB }

// table is one of the index's two copies of the documents. A prefix query cannot use stems: "lifecy" would become "lifeci",
// which does not start "lifecycl".
type table string

const (
	stemmed   table = "stemmed"
	asWritten table = "as_written"
)

// NewIndex indexes documents.
func NewIndex(documents []Document) (*Index, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	if err := fillIndex(db, documents); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Index{db}, nil
}

func fillIndex(db *sql.DB, documents []Document) error {
	const columns = `title, text, kind UNINDEXED, url UNINDEXED, page UNINDEXED`
	_, err := db.Exec(`
		CREATE VIRTUAL TABLE stemmed USING fts5 (` + columns + `, tokenize = 'porter unicode61');
		CREATE VIRTUAL TABLE as_written USING fts5 (` + columns + `, tokenize = 'unicode61')`)
	if err != nil {
		return err
	}
	for _, d := range documents {
		_, err := db.Exec(`INSERT INTO stemmed VALUES (?, ?, ?, ?, ?)`, d.Title, d.Text, d.Kind, d.URL, cmp.Or(d.Page, d.URL))
		if err != nil {
			return err
		}
	}
	_, err = db.Exec(`INSERT INTO as_written SELECT * FROM stemmed`)
	return err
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
	words = words[:min(len(words), maxQueryWords)]
	headings, err := x.match(ctx, stemmed, query(words, wholeWord, " OR "), "error", hidden)
	if err != nil {
		return nil, err
	}
	quoted := slices.DeleteFunc(headings, func(r Result) bool { return !strings.Contains(phrase(typed), phrase(r.Title)) })
	results, err := x.matchWords(ctx, words, " AND ", hidden)
	if err == nil && len(results) == 0 {
		results, err = x.matchWords(ctx, words, " OR ", hidden)
	}
	return merged(quoted, results), err
}

// matchWords finds the words in any of their forms, and then as the starts of longer ones.
func (x *Index) matchWords(ctx context.Context, words []string, operator string, hidden []string) ([]Result, error) {
	whole, err := x.match(ctx, stemmed, query(words, wholeWord, operator), "", hidden)
	if err != nil {
		return nil, err
	}
	started, err := x.match(ctx, asWritten, query(words, wordStart, operator), "", hidden)
	return merged(whole, started), err
}

func query(words []string, term func(word string) string, operator string) string {
	terms := make([]string, len(words))
	for index, word := range words {
		terms[index] = term(word)
	}
	return strings.Join(terms, operator)
}

func wholeWord(word string) string { return `"` + word + `"` }

func wordStart(word string) string { return wholeWord(word) + "*" }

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
func (x *Index) match(ctx context.Context, in table, query, kind string, hidden []string) ([]Result, error) {
	results, err := all(ctx, x.db, func(r *Result) []any { return []any{&r.Kind, &r.Title, &r.URL, &r.Text} },
		`SELECT kind, title, url, snippet(`+string(in)+`, 1, ?1, ?1, '…', 28) FROM `+string(in)+`(?2)
		WHERE rank MATCH 'bm25(8, 1)' AND ?5 IN ('', kind)
			AND page NOT IN (SELECT value FROM json_each(?3)) ORDER BY rank LIMIT ?4`,
		markMatch, query, asJSON{append([]string{}, hidden...)}, maxResults, kind)
	for i := range results {
		for n, text := range strings.Split(results[i].Text, markMatch) {
			results[i].Snippet = append(results[i].Snippet, Fragment{Text: text, Match: n%2 == 1})
		}
	}
	return results, err
}
