package provisioner

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (j *job) refused(heading, name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		name = cause.Path
	}
	text := heading + ": scp: " + name + ": " + vfs.Reason(err)
	if !errors.Is(err, fs.ErrPermission) {
		return failure("%s", text)
	}
	blocked := network.Block(network.Permissions, "an upload has only the rights of %q, who may not write %s", j.record.User, name)
	return j.blockedBy(blocked, text)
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
