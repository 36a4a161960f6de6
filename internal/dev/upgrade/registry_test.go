//go:build unix

package upgrade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	pinModules    = "pin-the-tested-modules"
	pinModulesLab = api + "/exercises/" + pinModules
	shopModule    = "/registry/modules/app.terraform.io/acme/shop/aws"

	// The exercise gives 2.3.1 and main, and its setup copies the other versions from those.
	changeRegistry = "cp -r " + shopModule + "/2.3.1 " + shopModule + "/2.9.0 && " +
		"echo '# mine' >>" + shopModule + "/2.9.0/main.tf && " +
		"rm -r /registry/git/github.com/acme/firewall/main"
)

// recordRegistry changes an exercise's registry in a console, and in a folder from `tfdojo start`.
func recordRegistry(t *testing.T, r release) {
	data := t.TempDir()
	server := serve(t, data)
	server.visit(t, nil).run(pinModulesLab, changeRegistry)
	server.stop(t)
	r.pack(t, registryZip, data)

	dir := t.TempDir()
	tfdojo(t, dir, "start", pinModules, ".")
	sh(t, dir, changeRegistry)
	r.pack(t, startedZip, dir)
}

// holdsTheChangedRegistry runs each script apart, so that the lab is also stored and opened by today's code.
func holdsTheChangedRegistry(t *testing.T, run func(script string) string) {
	t.Helper()
	same(t, run("ls "+shopModule+" | xargs"), "2.3.0 2.3.1 2.4.0 2.9.0\n")
	same(t, run("touch /registry/new; tail -n 1 "+shopModule+"/2.9.0/main.tf"), "# mine\n")
	same(t, run("cat "+shopModule+"/2.3.1/main.tf")+"# mine\n", run("cat "+shopModule+"/2.9.0/main.tf"))
	refs := run("ls /registry/git/github.com/acme/firewall")
	says(t, refs, "9f2c41d")
	same(t, strings.Contains(refs, "main"), false)
}

func TestAConsoleKeepsItsRegistry(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		r.needs(t, registryZip)
		learner := serve(t, r.unpack(t, registryZip)).visit(t, nil)
		holdsTheChangedRegistry(t, func(script string) string { return learner.run(pinModulesLab, script) })
	})
}

func TestAStartedFolderKeepsItsRegistry(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		r.needs(t, startedZip)
		dir := r.unpack(t, startedZip)
		holdsTheChangedRegistry(t, func(script string) string { return sh(t, dir, script) })
	})
}

func TestTodaysConsoleKeepsItsRegistryThroughARestart(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	first := serve(t, data)
	first.visit(t, nil).run(pinModulesLab, changeRegistry)
	first.stop(t)
	learner := serve(t, data).visit(t, nil)
	holdsTheChangedRegistry(t, func(script string) string { return learner.run(pinModulesLab, script) })
}

func TestTodaysFolderKeepsItsRegistryWithoutItsExercise(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tfdojo(t, dir, "start", pinModules, ".")
	sh(t, dir, changeRegistry)

	name := filepath.Join(dir, ".tfdojo", "exercise.json")
	writeFile(t, name, strings.Replace(readFile(t, name), pinModules, "in-no-course", 1))
	holdsTheChangedRegistry(t, func(script string) string { return sh(t, dir, script) })

	check(t, os.Remove(name))
	same(t, sh(t, dir, "tail -n 1 "+shopModule+"/2.9.0/main.tf"), "# mine\n")
}
