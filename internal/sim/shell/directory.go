package shell

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (sh *interpreter) cd(args []string) int {
	target := sh.Get("HOME").Str
	if len(args) > 0 {
		target = args[len(args)-1]
	}
	if target == "-" {
		target = sh.Get("OLDPWD").Str
		sh.print(target + "\n")
	}
	files := sh.files()
	dir := vfs.Abs(sh.dir, target)
	err := files.Access(dir, vfs.Execute)
	if files.Exists(dir) && !files.IsDir(dir) {
		err = vfs.ErrNotDir
	}
	if err != nil {
		sh.complain("cd: %s: %s", target, vfs.Reason(err))
		return sh.faultStatus(1)
	}
	sh.setString("OLDPWD", sh.dir)
	sh.dir = dir
	return 0
}

// stackDir is pushd and popd.
func (sh *interpreter) stackDir(name string, args []string) int {
	stack := slices.Insert(slices.Clone(sh.dirStack), 0, sh.dir)
	if name == "popd" && len(sh.dirStack) > 0 {
		args = sh.dirStack[:1]
		stack = sh.dirStack[1:]
	}
	if len(args) == 0 {
		return sh.complain("%s: directory stack empty", name)
	}
	if status := sh.cd(args); status != 0 {
		return status
	}
	sh.dirStack = stack
	return sh.print(strings.Join(append([]string{sh.dir}, stack...), " ") + "\n")
}
