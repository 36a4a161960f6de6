// Package cloudinit runs an instance's user data as cloud-init does: by its opening text, in the
// stock order of modules, and for the most part on the first boot only.
package cloudinit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
)

// Log is where the output of user data goes.
const Log = "/var/log/cloud-init-output.log"

// UserDataFile is where an instance keeps its user data.
const UserDataFile = "/var/lib/cloud/instance/user-data.txt"

// The ways in which a boot can stand.
const (
	Running = "running"
	Done    = "done"
	// Degraded is done, with a warning: user data that was ignored, say.
	Degraded = "degraded"
	Failed   = "error"
)

// Report says what cloud-init did in one boot.
type Report struct {
	Status string `json:"status"`
	// Format is "none", "script", "cloud-config", "boothook", "multipart" or "unhandled".
	Format string `json:"format"`
	// Modules lists the #cloud-config keys that were acted on, in order.
	Modules []string `json:"modules"`
	Scripts []Script `json:"scripts"`
	// Problems holds the errors and warnings.
	Problems []string `json:"problems"`
}

// NewReport is the report of a boot that has just begun.
func NewReport() Report {
	return Report{Status: Running, Format: "none", Modules: []string{}, Scripts: []Script{}, Problems: []string{}}
}

// Script is one script that was started.
type Script struct {
	// Name is "bootcmd", "runcmd", a part's file name, or "part-001" and so on.
	Name string `json:"name"`
	Text string `json:"text"`
	// Exit is -1 until the script has ended.
	Exit int `json:"exit"`
}

// Boot is one start of an instance.
type Boot struct {
	Guest    *guest.Guest
	UserData []byte
	// First says that this instance has not booted before.
	First bool
	// Key is the public key of the instance's key pair, if it has one.
	Key    string
	Report *Report

	parts  []part
	config document
	worst  string
}

// Early runs the stages that come before SSH and the other services start.
func (b *Boot) Early() {
	b.read()
	for _, hook := range b.partsOf(boothook) {
		_, text, _ := strings.Cut(strings.TrimSpace(hook.text), "#cloud-boothook")
		b.script(hook.name, strings.TrimLeft(cmp.Or(text, hook.text), "\r\n"))
	}
	if script, ok := b.shellify("bootcmd"); ok {
		b.script("bootcmd", script)
	}
	if b.First {
		b.writeFiles(false)
		b.users()
	}
}

// Final installs packages and runs the scripts.
func (b *Boot) Final() {
	if b.due("package_update_upgrade_install") {
		b.packages()
	}
	if b.due("write_files_deferred") {
		b.writeFiles(true)
	}
	b.perBootScripts()
	if b.First {
		for _, once := range slices.Concat(b.partsOf(perOnce), b.partsOf(perInstance)) {
			b.script(once.name, once.text)
		}
	}
	if b.due("scripts_user") {
		b.userScripts()
	}
	b.log(cmp.Or(text(b.config["final_message"]), "Cloud-init finished."))
	_ = b.Guest.Disk.Put("/var/lib/cloud/instance/boot-finished", "")
	b.Report.Status = cmp.Or(b.worst, Done)
}

// due says whether a module of the final stage runs, which cloud_final_modules can change.
func (b *Boot) due(module string) bool {
	listed, overridden := b.config["cloud_final_modules"]
	for _, entry := range list(listed) {
		words := texts(entry)
		if len(words) > 0 && strings.ReplaceAll(words[0], "-", "_") == module {
			return b.First || slices.Contains(words, "always")
		}
	}
	return b.First && !overridden
}

func (b *Boot) read() {
	parts, isMultipart, err := split(b.UserData)
	b.parts = parts
	b.config = document{}
	b.Report.Format = "none"
	if errors.Is(err, errTooLarge) {
		b.Guest.Host.Sim.TooLarge("%v", err)
	} else if err != nil {
		b.warn("The user data cannot be read: %v", err)
	}
	_ = b.Guest.Disk.Put(UserDataFile, string(b.UserData))
	_ = b.Guest.Disk.Chmod(UserDataFile, 0o600)
	for _, part := range parts {
		switch part.kind {
		case cloudConfig:
			b.Report.Format = "cloud-config"
			b.merge(part)
		case shellScript, perBoot, perInstance, perOnce:
			b.Report.Format = "script"
		case boothook:
			b.Report.Format = "boothook"
		case configArchive, includeURL, jinja, partHandler:
			b.Guest.Host.Sim.NotSimulated("user data of the type %s", part.kind)
		default:
			b.Report.Format = "unhandled"
			opening, _, _ := strings.Cut(strings.TrimSpace(part.text), "\n")
			b.warn("Unhandled non-multipart (%s) userdata: %.40q. "+
				"It starts with neither #! nor #cloud-config, so it was ignored.", part.kind, opening)
		}
	}
	if isMultipart {
		b.Report.Format = "multipart"
	}
}

func (b *Boot) partsOf(kind string) []part {
	return slices.DeleteFunc(slices.Clone(b.parts), func(p part) bool { return p.kind != kind })
}

func (b *Boot) log(line string) { b.Guest.Append(Log, line+"\n") }

func (b *Boot) warn(format string, args ...any) {
	b.worst = cmp.Or(b.worst, Degraded)
	problem := fmt.Sprintf(format, args...)
	b.Report.Problems = append(b.Report.Problems, problem)
	b.log("cloud-init[WARNING]: " + problem)
}

func (b *Boot) fail(format string, args ...any) {
	b.warn(format, args...)
	b.worst = Failed
}
