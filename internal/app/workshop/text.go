package workshop

import (
	"crypto/rand"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on what people type, in characters.
const (
	MaxName    = 60
	MaxMessage = 2000
)

const (
	// codeAlphabet has nothing that is easily misread, and no vowels to spell words with.
	codeAlphabet       = "23456789BCDFGHJKMNPQRSTVWXZ"
	roomCodeLength     = 6
	recoveryCodeLength = 12
)

func newCode(length int) string {
	code := make([]byte, length)
	for i := range code {
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(codeAlphabet)))) // The system's reader does not fail.
		code[i] = codeAlphabet[n.Int64()]
	}
	return string(code)
}

// cleanCode undoes the ways that a code gets typed: case, spaces, dashes and full-width letters.
func cleanCode(typed string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(typed))
}

// inGroups makes a recovery code easy to copy by hand.
func inGroups(code string) string { return code[:4] + "-" + code[4:8] + "-" + code[8:] }

// cleanName accepts any script. It drops the characters that would reorder the text around a name or hide inside it,
// but not the two joiners, which Persian, Indic scripts and emoji need.
func cleanName(typed string) (string, error) {
	name := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf) && !unicode.Is(unicode.Join_Control, r):
			return -1
		}
		return r
	}, typed)
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) }) {
		return "", refuse(Invalid, "Enter a name.")
	}
	if utf8.RuneCountInString(name) > MaxName {
		return "", refuse(Invalid, "A name can have at most %d characters.", MaxName)
	}
	return name, nil
}

// CleanMessage tidies a note, an announcement or a reason, and refuses one that is too long.
func CleanMessage(typed string) (string, error) {
	message := strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(typed, "\uFFFD"), "\r\n", "\n"))
	if utf8.RuneCountInString(message) > MaxMessage {
		return "", refuse(Invalid, "A message can have at most %d characters.", MaxMessage)
	}
	return message, nil
}
