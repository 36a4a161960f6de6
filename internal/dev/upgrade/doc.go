// Package upgrade has the tests that open what each release stored, and the recipe that makes a release store it.
// They know tfdojo only by its command line and HTTP API. See docs/data.md.
package upgrade
