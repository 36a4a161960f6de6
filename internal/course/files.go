package course

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Files are texts by their slash-separated path.
type Files = map[string]string

// Deleted, as the whole content of a file that is laid over others, removes that file.
const Deleted = "(deleted)\n"

// IsDeleted reports whether content is Deleted, whatever blank space follows.
func IsDeleted(content string) bool { return trimEnd(content) == trimEnd(Deleted) }

// Overlay returns base with each layer laid over it in turn.
func Overlay(base Files, layers ...Files) Files {
	files := make(Files, len(base))
	maps.Copy(files, base)
	for _, layer := range layers {
		for name, content := range layer {
			files[name] = content
			if IsDeleted(content) {
				delete(files, name)
			}
		}
	}
	return files
}

// Changed names the files that only one of a and b has, or that differ between them.
func Changed(a, b Files) []string {
	both := Files{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.DeleteFunc(Names(both), func(name string) bool { return SameFile(a, b, name) })
}

// SameFile reports whether a and b both lack a file, or hold it with the same text.
func SameFile(a, b Files, name string) bool {
	first, inA := a[name]
	second, inB := b[name]
	return inA == inB && first == second
}

// CopyFile makes one file in to as it is in from, which may lack it.
func CopyFile(to, from Files, name string) {
	if text, found := from[name]; found {
		to[name] = text
	} else {
		delete(to, name)
	}
}

// Below returns the files in the folder dir, by their path from it.
func Below(files Files, dir string) Files {
	below := Files{}
	for name, content := range files {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			below[rest] = content
		}
	}
	return below
}

// Names lists files as tabs show them: main.tf, the others beside it, and then those in folders.
func Names(files Files) []string {
	rank := func(name string) int {
		switch {
		case name == "main.tf":
			return 0
		case strings.Contains(name, "/"):
			return 2
		}
		return 1
	}
	return slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a, b))
	})
}

// readTree reads the files below dir, as readText does. One that is not text is empty, and has a Problem.
func readTree(tree fs.FS, top, dir string) (files Files, notText []Problem, err error) {
	files = Files{}
	err = fs.WalkDir(tree, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Base(name) == ".DS_Store" {
			return err
		}
		text, err := readText(tree, top, name)
		files[strings.TrimPrefix(name, dir+"/")] = text
		if problem, refused := errors.AsType[Problem](err); refused {
			notText = append(notText, problem)
			return nil
		}
		return err
	})
	return files, notText, err
}
