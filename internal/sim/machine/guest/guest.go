package guest

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Outside is what a guest needs from the world around it.
type Outside struct {
	// Program finds the programs that are not the operating system's own, such as cat, curl and aws.
	Program func(name string) shell.Command
	// Internet says why the machine cannot download on a port, or returns nil.
	Internet func(port int) error
	// Volumes lists the attached volumes.
	Volumes func() []Attachment
	// Registry finds the application in a container image.
	Registry func(reference string) *App
}

// Guest is a System that runs, for the length of one lab command.
type Guest struct {
	*System
	Host    *shell.Host
	outside Outside
	// installing is the package manager's lock.
	installing bool
	// tasks holds everything that dies with the power, and daemons the part of it that never ends.
	tasks   []*sim.Task
	daemons map[string]*sim.Task
	// starting holds the applications that have not yet opened their ports.
	starting map[string]*sim.Task
	paused   bool
}

// New binds a system to the clock.
func New(clock *sim.Sim, system *System, hostname string, outside Outside) *Guest {
	g := &Guest{System: system, outside: outside, daemons: map[string]*sim.Task{}, starting: map[string]*sim.Task{}}
	g.Host = &shell.Host{
		Sim: clock, Files: system.Disk, Name: hostname,
		Lookup: g.lookup, Absent: g.absent, ShIsBash: system.Family == Amazon,
	}
	return g
}

// Login returns a process of user's, in their home folder.
func (g *Guest) Login(user string) *shell.Process {
	p := g.Host.Login(user)
	p.Env["HOME"], p.Env["HOSTNAME"], p.Dir = g.Home(user), g.Host.Name, g.Home(user)
	if !g.Disk.IsDir(p.Dir) {
		p.Dir = "/"
	}
	return p
}

// Go starts work that ends if the machine is shut down.
func (g *Guest) Go(work func()) *sim.Task {
	task := g.Host.Sim.Go(work)
	g.tasks = append(slices.DeleteFunc(g.tasks, (*sim.Task).Done), task)
	return task
}

// Busy reports whether any work that Go started has yet to end.
func (g *Guest) Busy() bool {
	return slices.ContainsFunc(g.tasks, func(task *sim.Task) bool { return !task.Done() })
}

// StartUp mounts what /etc/fstab lists and starts the enabled services.
func (g *Guest) StartUp() {
	root := g.Login(vfs.Root)
	g.mountAll(root)
	for _, name := range slices.Sorted(maps.Keys(g.Services)) {
		if g.Services[name].Enabled {
			_ = g.Start(name) // a failure shows in the service's state and journal
		}
	}
	g.runCron(func(schedule string) bool { return schedule == "@reboot" })
}

// ShutDown ends every process and keeps the disk.
func (g *Guest) ShutDown() {
	for _, task := range slices.Clone(g.tasks) {
		task.Kill()
	}
	for name, service := range g.Services {
		g.Services[name] = Service{Enabled: service.Enabled, Journal: service.Journal}
	}
	for name, container := range g.Containers {
		container.Running = false
		g.Containers[name] = container
	}
	clear(g.Listeners)
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(g.Mounts))) {
		g.unmount(dir)
	}
}

type program func(g *Guest, p *shell.Process) int

var programs = sync.OnceValue(func() map[string]program {
	return map[string]program{
		"apt": (*Guest).apt, "apt-get": (*Guest).apt, "dpkg": (*Guest).dpkg, "snap": (*Guest).snap,
		"yum": (*Guest).dnf, "dnf": (*Guest).dnf, "rpm": (*Guest).rpm, "amazon-linux-extras": (*Guest).extras,
		"systemctl": (*Guest).systemctl, "service": (*Guest).service, "chkconfig": (*Guest).chkconfig,
		"journalctl": (*Guest).journalctl, "crontab": (*Guest).crontab, "logger": (*Guest).logger,
		"sudo": (*Guest).sudo, "su": (*Guest).su, "runuser": (*Guest).su, "id": (*Guest).id, "groups": (*Guest).groups,
		"useradd": (*Guest).useradd, "adduser": (*Guest).useradd, "usermod": (*Guest).usermod,
		"groupadd": (*Guest).groupadd, "getent": (*Guest).getent, "lsb_release": (*Guest).lsbRelease,
		"nginx": (*Guest).nginx, "apachectl": (*Guest).apachectl, "apache2ctl": (*Guest).apachectl,
		"a2ensite": (*Guest).a2site, "a2dissite": (*Guest).a2site,
		"busybox": (*Guest).busybox, "python3": (*Guest).python, "docker": (*Guest).docker, "ss": (*Guest).ss,
		"mkfs": (*Guest).mkfs, "mkfs.ext4": (*Guest).mkfs, "mkfs.xfs": (*Guest).mkfs, "mount": (*Guest).mount,
		"umount": (*Guest).umount, "mountpoint": (*Guest).mountpoint, "blkid": (*Guest).blkid,
		"lsblk": (*Guest).lsblk, "file": (*Guest).file,
	}
})

func (g *Guest) lookup(name string) shell.Command {
	if g.absent(name) {
		return nil
	}
	if run := programs()[name]; run != nil {
		return func(p *shell.Process) int {
			defer g.WatchCron()
			return run(g, p)
		}
	}
	return g.outside.Program(name)
}

// foreign lists the programs that a family never has.
var foreign = map[Family]string{
	Ubuntu: " yum dnf rpm chkconfig amazon-linux-extras ",
	Amazon: " apt apt-get dpkg snap lsb_release ufw ",
}

func (g *Guest) absent(name string) bool {
	if strings.Contains(foreign[g.Family], " "+name+" ") || name == "amazon-linux-extras" && g.Release != "2" || name == "dnf" && g.Release == "2" {
		return true
	}
	providers := providersOf()[name]
	return len(providers) > 0 && !slices.ContainsFunc(providers, func(name string) bool { return g.Packages[name] })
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
