// Package exercises holds the built-in course's exercises, one in each folder, and in _shared the pieces that they include.
package exercises

import "embed"

// Files is this folder.
//
//go:embed all:*
var Files embed.FS
