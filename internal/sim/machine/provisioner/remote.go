package provisioner

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (j *job) remoteExec() error {
	scripts, err := j.scripts()
	if err != nil {
		return err
	}
	j.record.Command = strings.Join(scripts, "")
	g, err := j.connect()
	if err != nil {
		return err
	}
	defer g.WatchCron()
	for _, script := range scripts {
		if err := j.runScript(g, script); err != nil {
			return err
		}
	}
	return nil
}

// scripts returns the text of each script to run. All of inline is one.
func (j *job) scripts() ([]string, error) {
	if inline := j.config.Strings("inline"); len(inline) > 0 {
		return []string{strings.Join(inline, "\n") + "\n"}, nil
	}
	var scripts []string
	for _, name := range append(j.config.Strings("script"), j.config.Strings("scripts")...) {
		text, err := j.terraform.Files().ReadFile(vfs.Abs(j.run.Dir, name))
		if err != nil {
			return nil, failure("Failed to open script '%s': open %s: %s", name, name, strings.ToLower(vfs.Reason(err)))
		}
		scripts = append(scripts, string(text))
	}
	return scripts, nil
}

func (j *job) runScript(g *guest.Guest, script string) error {
	number := strconv.Itoa(int(j.fleet.Sim.Rand().Int32()))
	if g.Family == guest.Windows {
		if exit := windows.Run(g, script, &j.output); exit != 0 {
			return failure("error executing \"C:/Temp/terraform_%s.cmd\": exit status: %d", number, exit)
		}
		return nil
	}
	if !strings.HasPrefix(script, "#!") {
		script = "#!/bin/sh\n" + script
	}
	p := g.Login(j.record.User)
	p.Stdout = &j.output
	p.Stderr = &j.output
	p.Env[guest.TerminalVariable] = "/dev/pts/0"
	name := strings.ReplaceAll(cmp.Or(attrs.FromObject(j.run.Connection).String("script_path"), "/tmp/terraform_%RAND%.sh"), "%RAND%", number)
	if err := p.Files().WriteFile(p.Abs(name), []byte(script), 0o777); err != nil {
		return j.refused("Failed to upload script", name, err)
	}
	if exit := p.Run(p.Abs(name)); exit != 0 {
		return failure("error executing %q: Process exited with status %d", name, exit)
	}
	_ = p.Files().RemoveAll(p.Abs(name)) // the script may have removed itself
	return nil
}

func (j *job) refused(heading, name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		name = cause.Path
	}
	text := heading + ": scp: " + name + ": " + vfs.Reason(err)
	if !errors.Is(err, fs.ErrPermission) {
		return failure("%s", text)
	}
	j.record.Missing = network.Permissions
	return failure("%s\n\n%s", text, network.Block(network.Permissions, "an upload has only the rights of %q, who may not write %s", j.record.User, name).Explain())
}

func (j *job) file() error {
	source := j.config.String("source")
	destination := j.config.String("destination")
	j.record.Command = destination
	local := j.terraform.Files()
	from := vfs.Abs(j.run.Dir, source)
	if home, ok := strings.CutPrefix(source, "~/"); ok {
		from = vfs.Abs(j.terraform.Env["HOME"], home)
	}
	if source == "" {
		local = vfs.New()
		from = "/tf-file-content"
		_ = local.Put(from, j.config.String("content")) // an empty disk has room
	}
	g, err := j.connect()
	if err != nil {
		return err
	}
	defer g.WatchCron()
	if _, err := local.Stat(from); err != nil {
		return failure("stat %s: %s", source, strings.ToLower(vfs.Reason(err)))
	}
	contentsOnly := strings.HasSuffix(source, "/")
	if g.Family == guest.Windows {
		err = uploadToWindows(local, from, g.Disk, windows.Path(destination))
	} else {
		err = upload(local, from, contentsOnly, g.Disk.As(j.record.User), g.Home(j.record.User), destination)
	}
	if err != nil {
		return j.refused("Upload failed", destination, err)
	}
	return nil
}

// upload copies as Terraform does over SSH: it starts scp at a target and sends it named entries.
// Modes are not kept. A target that is no folder is taken as the name of every entry.
func upload(local *vfs.FS, from string, contentsOnly bool, remote *vfs.FS, home, destination string) error {
	type entry struct{ from, name string }
	target := destination
	entries := []entry{{from, path.Base(from)}}
	switch {
	case !local.IsDir(from):
		target = path.Dir(destination)
		entries[0].name = path.Base(destination)
	case contentsOnly:
		found, err := local.ReadDir(from)
		if err != nil {
			return err
		}
		entries = nil
		for _, info := range found {
			entries = append(entries, entry{path.Join(from, info.Name()), info.Name()})
		}
	}
	intoFolder := remote.IsDir(vfs.Abs(home, target))
	for _, sent := range entries {
		to := vfs.Abs(home, target)
		isFolder := local.IsDir(sent.from)
		switch {
		case intoFolder:
			to = path.Join(to, sent.name)
		case !isFolder && strings.HasSuffix(target, "/"):
			return vfs.ErrIsDir
		}
		if isFolder && remote.Exists(to) && !remote.IsDir(to) {
			return &fs.PathError{Op: "scp", Path: to, Err: vfs.ErrNotDir}
		}
		if err := machine.Copy(local, sent.from, remote, to, false); err != nil {
			return err
		}
	}
	return nil
}

// uploadToWindows makes the folders that it needs, as WinRM uploads do.
func uploadToWindows(local *vfs.FS, from string, remote *vfs.FS, to string) error {
	if err := remote.MkdirAll(path.Dir(to), 0o755); err != nil {
		return err
	}
	return machine.Copy(local, from, remote, to, false)
}
