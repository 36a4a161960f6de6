package guest

import (
	"cmp"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const mountFailure = 32

// MountPoint is where a volume is mounted, or "".
func (s *System) MountPoint(volume string) string {
	for dir, id := range s.Mounts {
		if id == volume {
			return dir
		}
	}
	return ""
}

func (g *Guest) mount(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("a", "all"), shell.Valued("t", "types"), shell.Valued("o", "options"))
	switch operands := options.Operands; {
	case !ok:
		return 2
	case len(p.Args) == 1:
		for _, attached := range g.outside.Volumes() {
			if dir := g.MountPoint(attached.ID); dir != "" {
				p.Printf("%s on %s type %s (rw)\n", attached.shown(), dir, attached.Filesystem)
			}
		}
		return 0
	case p.User != vfs.Root:
		return deny(p, mountFailure, "mount: must be superuser to use mount.")
	case options.Has("a"):
		return g.mountAll(p)
	case len(operands) == 2:
		return g.mountDevice(p, operands[0], p.Abs(operands[1]))
	}
	wanted := first(options.Operands)
	for _, entry := range g.fstab() {
		if entry.device == wanted || entry.dir == wanted {
			return g.mountDevice(p, entry.device, entry.dir)
		}
	}
	return p.Fail("%s: can't find in /etc/fstab.", wanted)
}

type fstabEntry struct{ device, dir, options string }

func (s *System) fstab() []fstabEntry {
	var entries []fstabEntry
	for line := range strings.Lines(s.Read("/etc/fstab")) {
		if fields := strings.Fields(line); len(fields) >= 4 && fields[0][0] != '#' {
			entries = append(entries, fstabEntry{device: fields[0], dir: fields[1], options: fields[3]})
		}
	}
	return entries
}

func (g *Guest) mountAll(p *shell.Process) int {
	exit := 0
	for _, entry := range g.fstab() {
		dir := path.Clean(entry.dir)
		_, present := g.device(entry.device)
		if g.Mounts[dir] != "" || !present && strings.Contains(entry.options, "nofail") {
			continue
		}
		own := g.mountDevice(p, entry.device, dir)
		exit = cmp.Or(own, exit)
	}
	return exit
}

// covered keeps what a mount hides.
const covered = "/run/covered/"

func (g *Guest) mountDevice(p *shell.Process, device, dir string) int {
	attached, exists := g.device(device)
	switch {
	case !g.Disk.IsDir(dir):
		return failWith(p, mountFailure, "%s: mount point does not exist.", dir)
	case !exists:
		return failWith(p, mountFailure, "%s: special device %s does not exist.", dir, device)
	case attached.Filesystem == "":
		return failWith(p, mountFailure, "%s: wrong fs type, bad option, bad superblock on %s.", dir, device)
	case g.MountPoint(attached.ID) != "" || g.Mounts[dir] != "":
		return failWith(p, mountFailure, "%s: %s already mounted or mount point busy.", dir, device)
	}
	g.folder(covered, vfs.Root, 0o700)
	if err := g.Disk.Rename(dir, covered+attached.ID); err != nil {
		return p.NotSimulated("mounting a volume on %s", dir)
	}
	copyTree(attached.Files, "/", g.Disk, dir)
	g.Mounts[dir] = attached.ID
	return 0
}

// Detach unmounts a volume that is about to be detached.
func (g *Guest) Detach(id string, volume *Volume) {
	dir := g.MountPoint(id)
	if dir == "" {
		return
	}
	volume.Files = vfs.New()
	copyTree(g.Disk, dir, volume.Files, "/")
	_ = g.Disk.RemoveAll(dir)
	_ = g.Disk.Rename(covered+id, dir)
	delete(g.Mounts, dir)
}

func (g *Guest) unmount(dir string) {
	for _, attached := range g.outside.Volumes() {
		if attached.ID == g.Mounts[dir] {
			g.Detach(attached.ID, attached.Volume)
		}
	}
}

// copyTree copies with owners and modes, as far as the target has room.
func copyTree(source *vfs.FS, from string, target *vfs.FS, to string) {
	_ = source.Walk(from, func(name string, info vfs.Info) error {
		twin := path.Join(to, strings.TrimPrefix(name, from))
		if link, err := source.Readlink(name); err == nil {
			return target.Symlink(link, twin)
		}
		data, _ := source.ReadFile(name) // a folder has none
		if err := target.Apply("/", vfs.Change{Name: twin, Mode: info.Mode(), Data: data}); err != nil {
			return err
		}
		return target.Chown(twin, info.Owner)
	})
}

func (g *Guest) umount(p *shell.Process) int {
	name := first(p.Args[1:])
	dir := p.Abs(name)
	if attached, ok := g.device(name); ok {
		dir = g.MountPoint(attached.ID)
	}
	if p.User != vfs.Root {
		return deny(p, mountFailure, "umount: must be superuser to unmount.")
	}
	if g.Mounts[dir] == "" {
		return failWith(p, mountFailure, "%s: not mounted.", name)
	}
	g.unmount(dir)
	return 0
}

func (g *Guest) mountpoint(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("q", "quiet"))
	if !ok {
		return 2
	}
	name := first(options.Operands)
	mounted := g.Mounts[p.Abs(name)] != ""
	switch {
	case options.Has("q"):
	case mounted:
		p.Printf("%s is a mountpoint\n", name)
	default:
		p.Printf("%s is not a mountpoint\n", name)
	}
	return exitUnless(mounted, mountFailure)
}
