package shell_test

import (
	"strings"
	"testing"
)

// The real programs would carry these out, so none has a recording. Each must stop the lab and name what it lacks.
func TestWhatHasNoModelIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		"alias ll=ls":                  "the shell's alias",
		"history":                      "the shell's history",
		"select x in a; do :; done":    "the shell's select",
		"set":                          "set with no option",
		"set -o posix":                 "the shell option -o posix",
		"shopt nullglob":               "shopt without -s or -u",
		"shopt -s extglob":             "the shell option extglob",
		"trap":                         "listing traps",
		"trap : DEBUG":                 "the DEBUG trap",
		"umask u=rwx":                  "umask u=rwx",
		"export":                       "export with no name",
		"declare -i n":                 "declare -i",
		"a=(x); a[5]=y":                "a shell array with gaps",
		"a=(x); unset 'a[0]'":          "unset of one element",
		"mapfile lines":                "mapfile, except as mapfile -t NAME",
		"[ -p file ]":                  "the test -p",
		"[[ a -nt b ]]":                "the test -nt",
		"exec 10>file":                 "the file descriptor 10",
		"cat <>file":                   "the redirection <>file",
		"tee >(cat)":                   ">(...), except after a redirection",
		"cat /dev/urandom":             "the device /dev/urandom",
		"flock 7":                      "flock on a descriptor",
		"awk '{ n++ }'":                "awk, except to pick lines or columns",
		"date 0101":                    "setting the date",
		"expr 4 / 2":                   "expr, except to add",
		"find . -newer file":           "find with -newer",
		`grep '\(a\)\1'`:               "the regular expression",
		"head -n -1":                   "head with the count -1",
		"ln a b":                       "hard links",
		"paste a b":                    "paste without -s",
		"sed y/a/b/":                   "the sed command 'y'",
		"seq 0.5":                      `seq with "0.5"`,
		"stat .":                       "stat, except with -c",
		"tar -xf a --transform s/a/b/": "the option --transform of tar",
	} {
		halt := run(t, "bash", script).sim.Halted()
		if halt == nil || !strings.HasPrefix(halt.Error(), "Not simulated: "+want) {
			t.Errorf("%s: halt %v", script, halt)
		}
	}
}
