// Package architecture has the tests that hold the tree to docs/architecture.md.
package architecture
