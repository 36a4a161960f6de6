package guest

import (
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// programs are the models of the operating system's own programs. The software table says which images have each.
var programs = map[string]func(g *Guest, p *shell.Process) int{
	"a2dissite":           (*Guest).a2site,
	"a2ensite":            (*Guest).a2site,
	"adduser":             (*Guest).useradd,
	"amazon-linux-extras": (*Guest).extras,
	"apache2ctl":          (*Guest).apachectl,
	"apachectl":           (*Guest).apachectl,
	"apt":                 (*Guest).apt,
	"apt-get":             (*Guest).apt,
	"blkid":               (*Guest).blkid,
	"busybox":             (*Guest).busybox,
	"chkconfig":           (*Guest).chkconfig,
	"crontab":             (*Guest).crontab,
	"dnf":                 (*Guest).dnf,
	"docker":              (*Guest).docker,
	"dpkg":                (*Guest).dpkg,
	"file":                (*Guest).file,
	"getent":              (*Guest).getent,
	"groupadd":            (*Guest).groupadd,
	"groups":              (*Guest).groups,
	"id":                  (*Guest).id,
	"journalctl":          (*Guest).journalctl,
	"logger":              (*Guest).logger,
	"lsb_release":         (*Guest).lsbRelease,
	"lsblk":               (*Guest).lsblk,
	"mkfs":                (*Guest).mkfs,
	"mkfs.ext4":           (*Guest).mkfs,
	"mkfs.xfs":            (*Guest).mkfs,
	"mount":               (*Guest).mount,
	"mountpoint":          (*Guest).mountpoint,
	"nginx":               (*Guest).nginx,
	"python3":             (*Guest).python,
	"rpm":                 (*Guest).rpm,
	"runuser":             (*Guest).su,
	"service":             (*Guest).service,
	"snap":                (*Guest).snap,
	"ss":                  (*Guest).ss,
	"su":                  (*Guest).su,
	"sudo":                (*Guest).sudo,
	"systemctl":           (*Guest).systemctl,
	"umount":              (*Guest).umount,
	"useradd":             (*Guest).useradd,
	"usermod":             (*Guest).usermod,
	"yum":                 (*Guest).dnf,
}

func (g *Guest) lookup(name string) shell.Command {
	if !g.computer().Runs(name) {
		return nil
	}
	run := programs[name]
	if run == nil {
		return g.outside.Program(name)
	}
	return func(p *shell.Process) int {
		defer g.WatchCron()
		return run(g, p)
	}
}

// needsRoot refuses other users with a program's own words.
func needsRoot(p *shell.Process, refusal string) bool {
	if p.User != vfs.Root {
		p.Errorf("%s", refusal)
	}
	return p.User != vfs.Root
}

// verb splits operands into a subcommand and the rest.
func verb(operands []string) (string, []string) {
	if len(operands) == 0 {
		return "", nil
	}
	return operands[0], operands[1:]
}

func status(ok bool, otherwise int) int {
	if ok {
		return 0
	}
	return otherwise
}
