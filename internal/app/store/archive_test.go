package store

import (
	"strings"
	"testing"
)

func archiveWith(text string) string {
	return `{"format": "tfdojo-progress", "version": 1, "exercises": {"x": {"draft": {"files": {"main.tf": "` + text + `"}}}}}`
}

func TestArchiveThatIsNotUnicodeIsRefusedByPlace(t *testing.T) {
	const place = `not UTF-8, at "exercises/x/draft/files/main.tf"`
	for saved, want := range map[string]string{
		archiveWith("caf\xe9"):            place,
		"\uFEFF" + archiveWith("caf\xe9"): place,
		archiveWith(`\ud83d`):             place,
		archiveWith(`\ude00 x`):           place,
		archiveWith(`\ud83d\u0041`):       place,
		"{\x00}\x00":                      "it is not UTF-8 text",
		archiveWith("") + archiveWith(""): "not a tfdojo progress file",
	} {
		if _, err := ReadArchive(strings.NewReader(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", saved, err, want)
		}
	}
}

func TestArchiveKeepsUnusualText(t *testing.T) {
	for written, want := range map[string]string{
		`\ud83d\ude00`: "😀", `\\ud83d`: `\ud83d`, "\uFFFD": "\uFFFD", `\ufffd`: "\uFFFD", `a\r\n\u0000`: "a\r\n\x00",
	} {
		same(t, want, must(ReadArchive(strings.NewReader(archiveWith(written)))).Exercises["x"].Draft.Files["main.tf"])
	}
}
