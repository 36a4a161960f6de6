package folder

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// inLab turns the real paths that arguments name into the lab's.
func (f Folder) inLab(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		flag, name, _ := strings.Cut(arg, "=")
		flag += "="
		if !slices.Contains([]string{"-chdir=", "-out=", "-var-file=", "-backend-config="}, flag) {
			flag = ""
			name = arg
		}
		if inside, ok := f.labPath(name); ok {
			args[i] = flag + inside
		}
	}
	return args
}

// settingsInLab does the same for environment variables, and drops those that point out of the tree.
func (f Folder) settingsInLab(env map[string]string) map[string]string {
	env = maps.Clone(env)
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR", "TF_DATA_DIR"} {
		if inside, ok := f.labPath(env[name]); ok {
			env[name] = inside
		} else if filepath.IsAbs(env[name]) {
			delete(env, name)
		}
	}
	return env
}

func (f Folder) labPath(realPath string) (string, bool) {
	below, err := filepath.Rel(f.Root, realPath)
	return path.Join(lab.Work, filepath.ToSlash(below)), err == nil && filepath.IsLocal(below)
}
