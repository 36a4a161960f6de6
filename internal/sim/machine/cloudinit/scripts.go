package cloudinit

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (b *Boot) perBootScripts() {
	const dir = "/var/lib/cloud/scripts/per-boot/"
	for _, part := range b.partsOf(perBoot) {
		b.install(dir+part.name, part.text)
	}
	entries, _ := b.Guest.Disk.ReadDir(dir) // most machines have no such folder
	for _, entry := range entries {
		if entry.Mode()&0o111 != 0 {
			b.execute(entry.Name(), dir+entry.Name())
		}
	}
}

// userScripts runs the scripts and runcmd in the order of their file names.
func (b *Boot) userScripts() {
	scripts := map[string]string{}
	for _, part := range b.partsOf(shellScript) {
		scripts[part.name] = part.text
	}
	if b.First {
		if script, ok := b.shellify("runcmd"); ok {
			scripts["runcmd"] = script
		}
	}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		b.script(name, scripts[name])
	}
}

func (b *Boot) install(file, text string) {
	_ = b.Guest.Disk.Put(file, strings.ReplaceAll(text, "\r\n", "\n"))
	_ = b.Guest.Disk.Chmod(file, 0o700)
}

func (b *Boot) script(name, text string) {
	file := "/var/lib/cloud/instance/scripts/" + name
	b.install(file, text)
	b.execute(name, file)
}

func (b *Boot) execute(name, file string) {
	text := b.Guest.Read(file)
	at := len(b.Report.Scripts)
	b.Report.Scripts = append(b.Report.Scripts, Script{Name: name, Text: text, Exit: -1})
	if !strings.HasPrefix(text, "#!") {
		b.Report.Scripts[at].Exit = 126
		b.fail("Failed to run %s: Exec format error. #! must be the first two characters, with no space or empty line before it.", name)
		return
	}
	exit := b.process().Run(file)
	b.Report.Scripts[at].Exit = exit
	if exit != 0 {
		b.fail("Failed to run %s: exit status %d.", name, exit)
	}
}

// process is root's, with the bare environment of a system service.
func (b *Boot) process() *shell.Process {
	p := b.Guest.Login(vfs.Root)
	delete(p.Env, "HOME")
	delete(p.Env, "USER")
	p.Dir = "/"
	p.Stdout = logWriter{b.Guest}
	p.Stderr = logWriter{b.Guest}
	return p
}

type logWriter struct{ guest *guest.Guest }

// maxLog keeps a script that prints without end from filling the disk.
const maxLog = 64 << 10

func (w logWriter) Write(text []byte) (int, error) {
	if log := w.guest.Read(Log); len(log) > maxLog {
		_ = w.guest.Disk.Put(Log, log[len(log)-maxLog/2:])
	}
	w.guest.Append(Log, string(text))
	return len(text), nil
}
