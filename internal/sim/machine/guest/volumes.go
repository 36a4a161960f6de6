package guest

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Volume is the content of a disk that lives apart from any machine.
type Volume struct {
	Filesystem string `json:"filesystem,omitempty"`
	Label      string `json:"label,omitempty"`
	UUID       string `json:"uuid,omitempty"`
	// Formats counts how often a filesystem was made on it.
	Formats int `json:"formats,omitempty"`
	// Files is replaced, never changed. While the volume is mounted, the machine's disk is newer.
	Files *vfs.FS `json:"files,omitempty"`
}

// Attachment is a volume as one machine sees it.
type Attachment struct {
	ID string
	// Device is the name that the attachment asked for, such as /dev/sdf.
	Device string
	*Volume
}

// names lists a device's paths. Which of them a real machine has depends on its type and image.
func (a Attachment) names(index int) []string {
	letter := strings.TrimPrefix(strings.TrimPrefix(path.Base(a.Device), "sd"), "xvd")
	return []string{
		"/dev/xvd" + letter, "/dev/sd" + letter, fmt.Sprintf("/dev/nvme%dn1", index+1),
		"/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_" + strings.Replace(a.ID, "-", "", 1),
	}
}

// ScanDevices makes /dev show the volumes that are attached now.
func (g *Guest) ScanDevices() {
	_ = g.Disk.RemoveAll("/dev")
	g.folder("/dev", vfs.Root, 0o755)
	for i, attached := range g.outside.Volumes() {
		for _, name := range attached.names(i) {
			_ = g.Disk.Apply("/", vfs.Change{Name: name, Mode: fs.ModeDevice | 0o660})
		}
	}
}

func (g *Guest) device(name string) (Attachment, bool) {
	resolved, _ := g.Disk.Resolve(name)
	for i, attached := range g.outside.Volumes() {
		labelled := attached.Filesystem != "" && (name == "UUID="+attached.UUID || name == "LABEL="+attached.Label)
		if labelled || slices.Contains(attached.names(i), resolved) {
			return attached, true
		}
	}
	return Attachment{}, false
}

// MountPoint is where a volume is mounted, or "".
func (s *System) MountPoint(volume string) string {
	for dir, id := range s.Mounts {
		if id == volume {
			return dir
		}
	}
	return ""
}

func (g *Guest) mkfs(p *shell.Process) int {
	options, ok := p.Options("t|type= L= F f q m= E=")
	if !ok {
		return 2
	}
	name, _ := verb(options.Operands)
	kind := cmp.Or(strings.TrimPrefix(path.Ext(p.Args[0]), "."), options.Value("t"), "ext2")
	attached, exists := g.device(name)
	switch {
	case !exists:
		return p.Fail("The file %s does not exist and no size was specified.", name)
	case needsRoot(p, p.Args[0]+": Permission denied while trying to determine filesystem size"):
		return 1
	case g.MountPoint(attached.ID) != "":
		return p.Fail("%s is mounted; will not make a filesystem here!", name)
	case kind == "xfs" && attached.Filesystem != "" && !options.Has("f"): // mkfs.ext4 asks only a person at a terminal
		return p.Fail("%s appears to contain an existing filesystem (%s). Use the -f option to force overwrite.", name, attached.Filesystem)
	}
	*attached.Volume = Volume{Filesystem: kind, Label: options.Value("L"), UUID: p.Sim().UUID(), Formats: attached.Formats + 1, Files: vfs.New()}
	return 0
}

func (g *Guest) mount(p *shell.Process) int {
	options, ok := p.Options("a|all t|types= o|options=")
	switch operands := options.Operands; {
	case !ok:
		return 2
	case len(p.Args) == 1:
		for _, attached := range g.outside.Volumes() {
			if dir := g.MountPoint(attached.ID); dir != "" {
				p.Printf("%s on %s type %s (rw)\n", attached.names(0)[0], dir, attached.Filesystem)
			}
		}
		return 0
	case needsRoot(p, "mount: must be superuser to use mount."):
		return 32
	case options.Has("a"):
		return g.mountAll(p)
	case len(operands) == 2:
		return g.mountDevice(p, operands[0], p.Abs(operands[1]))
	}
	wanted, _ := verb(options.Operands)
	for _, fields := range g.fstab() {
		if fields[0] == wanted || fields[1] == wanted {
			return g.mountDevice(p, fields[0], fields[1])
		}
	}
	return p.Fail("%s: can't find in /etc/fstab.", wanted)
}

func (s *System) fstab() [][]string {
	var lines [][]string
	for line := range strings.Lines(s.Read("/etc/fstab")) {
		if fields := strings.Fields(line); len(fields) >= 4 && fields[0][0] != '#' {
			lines = append(lines, fields)
		}
	}
	return lines
}

func (g *Guest) mountAll(p *shell.Process) int {
	exit := 0
	for _, fields := range g.fstab() {
		_, present := g.device(fields[0])
		if dir := path.Clean(fields[1]); g.Mounts[dir] == "" && (present || !strings.Contains(fields[3], "nofail")) {
			exit = cmp.Or(g.mountDevice(p, fields[0], dir), exit)
		}
	}
	return exit
}

// covered keeps what a mount hides.
const covered = "/run/covered/"

func (g *Guest) mountDevice(p *shell.Process, device, dir string) int {
	attached, exists := g.device(device)
	switch {
	case !g.Disk.IsDir(dir):
		p.Fail("%s: mount point does not exist.", dir)
	case !exists:
		p.Fail("%s: special device %s does not exist.", dir, device)
	case attached.Filesystem == "":
		p.Fail("%s: wrong fs type, bad option, bad superblock on %s.", dir, device)
	case g.MountPoint(attached.ID) != "" || g.Mounts[dir] != "":
		p.Fail("%s: %s already mounted or mount point busy.", dir, device)
	default:
		g.folder(covered, vfs.Root, 0o700)
		if err := g.Disk.Rename(dir, covered+attached.ID); err != nil {
			return p.NotSimulated("mounting a volume on %s", dir)
		}
		copyTree(attached.Files, "/", g.Disk, dir)
		g.Mounts[dir] = attached.ID
		return 0
	}
	return 32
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
	name, _ := verb(p.Args[1:])
	dir := p.Abs(name)
	if attached, ok := g.device(name); ok {
		dir = g.MountPoint(attached.ID)
	}
	if needsRoot(p, "umount: must be superuser to unmount.") {
		return 32
	}
	if g.Mounts[dir] == "" {
		p.Fail("%s: not mounted.", name)
		return 32
	}
	g.unmount(dir)
	return 0
}

func (g *Guest) mountpoint(p *shell.Process) int {
	options, ok := p.Options("q|quiet")
	if !ok {
		return 2
	}
	name, _ := verb(options.Operands)
	mounted := g.Mounts[p.Abs(name)] != ""
	if !options.Has("q") {
		p.Printf("%s is %sa mountpoint\n", name, map[bool]string{false: "not "}[mounted])
	}
	return status(mounted, 32)
}

func (g *Guest) blkid(p *shell.Process) int {
	options, ok := p.Options("s|match-tag= o|output= p|probe")
	if !ok {
		return 2
	}
	name, _ := verb(options.Operands)
	attached, exists := g.device(name)
	switch {
	case name == "":
		return p.NotSimulated("blkid with no device")
	case !exists || attached.Filesystem == "":
		return 2
	case options.Value("o") == "value":
		p.Printf("%s\n", map[string]string{"UUID": attached.UUID, "TYPE": attached.Filesystem, "LABEL": attached.Label}[options.Value("s")])
	default:
		p.Printf("%s: UUID=%q TYPE=%q\n", name, attached.UUID, attached.Filesystem)
	}
	return 0
}

func (g *Guest) lsblk(p *shell.Process) int {
	options, ok := p.Options("f|fs n|noheadings d|nodeps o|output=")
	if !ok {
		return 2
	}
	volumes := g.outside.Volumes()
	if name, _ := verb(options.Operands); name != "" {
		attached, exists := g.device(name)
		if !exists {
			p.Fail("%s: not a block device", name)
			return 32
		}
		volumes = []Attachment{attached}
	}
	columns := strings.Split(cmp.Or(options.Value("o"), "NAME,FSTYPE,MOUNTPOINT"), ",")
	if !options.Has("n") {
		p.Printf("%s\n", strings.Join(columns, " "))
	}
	for _, attached := range volumes {
		facts := map[string]string{
			"NAME": path.Base(attached.names(0)[0]), "FSTYPE": attached.Filesystem, "UUID": attached.UUID,
			"LABEL": attached.Label, "MOUNTPOINT": g.MountPoint(attached.ID), "SERIAL": strings.Replace(attached.ID, "-", "", 1),
		}
		var row []string
		for _, column := range columns {
			fact, known := facts[column]
			if !known {
				return p.NotSimulated("the column %s of lsblk", column)
			}
			row = append(row, fact)
		}
		p.Printf("%s\n", strings.Join(row, " "))
	}
	return 0
}

func (g *Guest) file(p *shell.Process) int {
	options, ok := p.Options("s L b")
	if !ok {
		return 2
	}
	name, _ := verb(options.Operands)
	attached, exists := g.device(name)
	if !exists || !options.Has("s") {
		return p.NotSimulated("file, apart from \"file -s\" on an attached volume")
	}
	kind := "data"
	if attached.Filesystem != "" {
		kind = map[bool]string{true: "SGI XFS", false: "Linux rev 1.0 " + attached.Filesystem}[attached.Filesystem == "xfs"] + " filesystem data"
	}
	p.Printf("%s%s\n", map[bool]string{false: name + ": "}[options.Has("b")], kind)
	return 0
}
