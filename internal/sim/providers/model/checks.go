package model

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Check looks at a known value of the named argument, and returns a complaint or "".
type Check func(name string, value any) string

// All combines checks. The first complaint stands.
func All(checks ...Check) Check {
	return func(name string, value any) string {
		for _, check := range checks {
			if complaint := check(name, value); complaint != "" {
				return complaint
			}
		}
		return ""
	}
}

// Text makes a check from a test of a string. wanted completes "expected NAME to".
func Text(wanted string, allowed func(text string) bool) Check {
	return func(name string, value any) string {
		if text := asText(value); !allowed(text) {
			return fmt.Sprintf("expected %s to %s, got %.80s", name, wanted, text)
		}
		return ""
	}
}

func asText(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// OneOf allows the given words.
func OneOf(words ...string) Check {
	return Text(fmt.Sprintf("be one of %v", words), func(text string) bool { return slices.Contains(words, text) })
}

// OneOfAnyCase is OneOf for an argument whose case does not matter.
func OneOfAnyCase(words ...string) Check {
	return Text(fmt.Sprintf("be one of %v", words), func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(words, func(word string) bool { return strings.ToLower(word) == text })
	})
}

// Between allows the whole numbers from low to high.
func Between(low, high int) Check {
	return Text(fmt.Sprintf("be in the range (%d - %d)", low, high), func(text string) bool {
		number, err := strconv.Atoi(text)
		return err == nil && low <= number && number <= high
	})
}

// AtLeast allows the whole numbers from low up.
func AtLeast(low int) Check {
	return Text(fmt.Sprintf("be at least (%d)", low), func(text string) bool {
		number, err := strconv.Atoi(text)
		return err == nil && low <= number
	})
}

// Length allows from low to high bytes.
func Length(low, high int) Check {
	return func(name string, value any) string {
		if size := len(asText(value)); size < low || size > high {
			return fmt.Sprintf("expected length of %s to be in the range (%d - %d), got %d bytes", name, low, high,
				size)
		}
		return ""
	}
}

// Matches allows what a regular expression matches. wanted completes "expected NAME to".
func Matches(pattern, wanted string) Check {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return Text(wanted, func(text string) bool { return compiled().MatchString(text) })
}

// OrEmpty also allows the empty string.
func OrEmpty(check Check) Check {
	return func(name string, value any) string {
		if value == "" {
			return ""
		}
		return check(name, value)
	}
}

// CIDR allows a network's address with its prefix length.
func CIDR(_ string, value any) string {
	block, err := netip.ParsePrefix(asText(value))
	switch {
	case err != nil:
		return fmt.Sprintf("%q is not a valid CIDR block: write an address and a prefix length, such as 10.0.0.0/16, "+
			"or /32 for one host", value)
	case block != block.Masked():
		return fmt.Sprintf("%q is not a valid CIDR block; did you mean %q?", value, block.Masked())
	}
	return ""
}

// JSON allows a JSON document.
func JSON(name string, value any) string {
	var parsed any
	if err := json.Unmarshal([]byte(asText(value)), &parsed); err != nil {
		return fmt.Sprintf("%q contains an invalid JSON: %v", name, err)
	}
	return ""
}

// Base64 allows base64 text.
func Base64(name string, value any) string {
	if _, err := base64.StdEncoding.DecodeString(asText(value)); err != nil {
		return fmt.Sprintf("%q must be base64-encoded: pass it through base64encode()", name)
	}
	return ""
}

// NormalJSON rewrites a document with sorted keys and no spaces, and leaves any other text alone.
func NormalJSON(text string) string {
	var parsed any
	if json.Unmarshal([]byte(text), &parsed) != nil {
		return text
	}
	normal, _ := json.Marshal(parsed)
	return string(normal)
}

// SameJSON reports whether two documents differ only in layout.
func SameJSON(a, b string) bool { return NormalJSON(a) == NormalJSON(b) }
