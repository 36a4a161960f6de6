package guest

import (
	"fmt"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// release is one version of an operating system.
type release struct {
	family  Family
	version string
}

// releaseFacts is what sets a release of Linux apart from the others of its family.
type releaseFacts struct {
	// kind is its name in the software table.
	kind     software.Computers
	codename string
}

var releases = map[release]releaseFacts{
	{Ubuntu, "20.04"}: {kind: software.Ubuntu2004, codename: "focal"},
	{Ubuntu, "22.04"}: {kind: software.Ubuntu2204, codename: "jammy"},
	{Ubuntu, "24.04"}: {kind: software.Ubuntu2404, codename: "noble"},
	{Amazon, "2"}:     {kind: software.AmazonLinux2},
	{Amazon, "2023"}:  {kind: software.AmazonLinux2023},
}

func (s *System) facts() releaseFacts { return releases[release{s.Family, s.Release}] }

func (s *System) computer() software.Computer {
	return software.Computer{Kind: s.facts().kind, Packages: s.Packages}
}

// stock has an entry for each of releases, and never gains another. A disk is built when it is first wanted.
var stock = func() map[release]func() *System {
	all := map[release]func() *System{}
	for each := range releases {
		all[each] = sync.OnceValue(func() *System { return install(each) })
	}
	return all
}()

// Stock returns a fresh installation that has never been started. It may be shared: Clone it before any change.
func Stock(family Family, version string) *System {
	wanted := release{family, version}
	if installed := stock[wanted]; installed != nil {
		return installed()
	}
	return install(wanted)
}

func install(wanted release) *System {
	s := &System{
		Family:     wanted.family,
		Release:    wanted.version,
		Disk:       vfs.New(),
		Packages:   map[string]bool{},
		Services:   map[string]Service{},
		Listeners:  map[int]Listener{},
		Mounts:     map[string]string{},
		Containers: map[string]Container{},
	}
	if s.Family == Windows {
		s.folder("/Windows/Temp", vfs.Root, 0o777)
		s.folder("/Users/Administrator", vfs.Root, 0o755)
	} else {
		s.installLinux()
	}
	return s
}

var linuxFolders = []string{
	"/dev", "/etc/cron.d", "/etc/profile.d", "/etc/sudoers.d", "/etc/systemd/system", "/lib/systemd/system",
	"/mnt", "/opt", "/run", "/srv", "/usr/lib/systemd/system", "/usr/local/bin", "/var/lib", "/var/log",
}

func (s *System) installLinux() {
	for _, dir := range linuxFolders {
		s.folder(dir, vfs.Root, 0o755)
	}
	s.folder("/tmp", vfs.Root, 0o777)
	s.folder("/var/tmp", vfs.Root, 0o777)
	s.folder("/root", vfs.Root, 0o700)
	s.put("/etc/passwd", "root:x:0:0::/root:/bin/bash\n")
	s.put("/etc/group", "root:x:0:\nadm:x:4:\nusers:x:100:\n"+s.adminGroup()+":x:27:\n")
	s.put("/etc/fstab", "")
	s.put("/etc/os-release", s.osRelease())
	s.Services["ssh"] = Service{Enabled: true}
	s.Services["amazon-ssm-agent"] = Service{Enabled: true}
	if s.Family == Ubuntu {
		s.AddUser(Account{Name: "www-data", Home: "/var/www", System: true})
	}
	s.AddUser(Account{Name: s.Family.LoginUser(), MakeHome: true, Groups: []string{s.adminGroup()}})
	s.GrantSudo(s.Family.LoginUser(), "ALL=(ALL) NOPASSWD:ALL")
	for _, name := range software.Preinstalled(s.facts().kind) {
		s.unpack(name)
	}
}

func (s *System) osRelease() string {
	if s.Family == Amazon {
		return fmt.Sprintf("NAME=\"Amazon Linux\"\nID=\"amzn\"\nVERSION_ID=%q\n", s.Release)
	}
	return fmt.Sprintf("NAME=\"Ubuntu\"\nID=ubuntu\nID_LIKE=debian\nVERSION_ID=%q\nVERSION_CODENAME=%s\n", s.Release, s.facts().codename)
}

func (s *System) adminGroup() string {
	if s.Family == Amazon {
		return "wheel"
	}
	return "sudo"
}
