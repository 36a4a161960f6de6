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
	Filesystem string
	Label      string
	UUID       string
	// Formats counts how often a filesystem was made on it.
	Formats int
	// Files is replaced, never changed. While the volume is mounted, the machine's disk is newer.
	Files *vfs.FS
}

// Attachment is a volume as one machine sees it.
type Attachment struct {
	ID string
	// Device is the name that the attachment asked for, such as /dev/sdf.
	Device string
	*Volume
}

func (a Attachment) letter() string {
	return strings.TrimPrefix(strings.TrimPrefix(path.Base(a.Device), "sd"), "xvd")
}

// shown is the path by which listings name the device.
func (a Attachment) shown() string { return "/dev/xvd" + a.letter() }

func (a Attachment) serial() string { return strings.Replace(a.ID, "-", "", 1) }

// names lists a device's paths. Which of them a real machine has depends on its type and image.
func (a Attachment) names(index int) []string {
	return []string{
		a.shown(),
		"/dev/sd" + a.letter(),
		fmt.Sprintf("/dev/nvme%dn1", index+1),
		"/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_" + a.serial(),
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

func (g *Guest) mkfs(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Valued("t", "type"),
		shell.Valued("L"),
		shell.Flag("F"),
		shell.Flag("f"),
		shell.Flag("q"),
		shell.Valued("m"),
		shell.Valued("E"),
	)
	if !ok {
		return 2
	}
	name := first(options.Operands)
	kind := cmp.Or(strings.TrimPrefix(path.Ext(p.Args[0]), "."), options.Value("t"), "ext2")
	attached, exists := g.device(name)
	switch {
	case !exists:
		return p.Fail("The file %s does not exist and no size was specified.", name)
	case p.User != vfs.Root:
		return deny(p, 1, p.Args[0]+": Permission denied while trying to determine filesystem size")
	case g.MountPoint(attached.ID) != "":
		return p.Fail("%s is mounted; will not make a filesystem here!", name)
	case kind == "xfs" && attached.Filesystem != "" && !options.Has("f"): // mkfs.ext4 asks only a person at a terminal
		return p.Fail("%s appears to contain an existing filesystem (%s). Use the -f option to force overwrite.", name, attached.Filesystem)
	}
	*attached.Volume = Volume{
		Filesystem: kind,
		Label:      options.Value("L"),
		UUID:       p.Sim().UUID(),
		Formats:    attached.Formats + 1,
		Files:      vfs.New(),
	}
	return 0
}

func (g *Guest) blkid(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Valued("s", "match-tag"), shell.Valued("o", "output"), shell.Flag("p", "probe"))
	if !ok {
		return 2
	}
	name := first(options.Operands)
	attached, exists := g.device(name)
	switch {
	case name == "":
		return p.NotSimulated("blkid with no device")
	case !exists || attached.Filesystem == "":
		return 2
	case options.Value("o") == "value":
		tags := map[string]string{"UUID": attached.UUID, "TYPE": attached.Filesystem, "LABEL": attached.Label}
		p.Printf("%s\n", tags[options.Value("s")])
	default:
		p.Printf("%s: UUID=%q TYPE=%q\n", name, attached.UUID, attached.Filesystem)
	}
	return 0
}

func (g *Guest) lsblk(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Flag("f", "fs"),
		shell.Flag("n", "noheadings"),
		shell.Flag("d", "nodeps"),
		shell.Valued("o", "output"),
	)
	if !ok {
		return 2
	}
	volumes := g.outside.Volumes()
	if name := first(options.Operands); name != "" {
		attached, exists := g.device(name)
		if !exists {
			return failWith(p, 32, "%s: not a block device", name)
		}
		volumes = []Attachment{attached}
	}
	columns := []string{"NAME", "FSTYPE", "MOUNTPOINT"}
	if given := options.Value("o"); given != "" {
		columns = strings.Split(given, ",")
	}
	if !options.Has("n") {
		p.Printf("%s\n", strings.Join(columns, " "))
	}
	for _, attached := range volumes {
		facts := map[string]string{
			"NAME":       path.Base(attached.shown()),
			"FSTYPE":     attached.Filesystem,
			"UUID":       attached.UUID,
			"LABEL":      attached.Label,
			"MOUNTPOINT": g.MountPoint(attached.ID),
			"SERIAL":     attached.serial(),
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
	options, ok := p.ParseOptions(shell.Flag("s"), shell.Flag("L"), shell.Flag("b"))
	if !ok {
		return 2
	}
	name := first(options.Operands)
	attached, exists := g.device(name)
	if !exists || !options.Has("s") {
		return p.NotSimulated("file, apart from \"file -s\" on an attached volume")
	}
	if !options.Has("b") {
		p.Printf("%s: ", name)
	}
	switch attached.Filesystem {
	case "":
		p.Printf("data\n")
	case "xfs":
		p.Printf("SGI XFS filesystem data\n")
	default:
		p.Printf("Linux rev 1.0 %s filesystem data\n", attached.Filesystem)
	}
	return 0
}
