package guest

import (
	"bufio"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
)

// How long the package manager takes. The figures are illustrative.
const (
	indexTime   = 5 * time.Second
	installTime = 10 * time.Second
	upgradeTime = 20 * time.Second
	// mirrorPatience is how long a download waits for a mirror that it cannot reach.
	mirrorPatience = 30 * time.Second
)

// PackageManager is the command that installs software on this system.
func (s *System) PackageManager() string {
	if s.Family == Amazon {
		return "yum"
	}
	return "apt-get"
}

func (g *Guest) apt(p *shell.Process) int {
	options, ok := p.Options("y|yes|assume-yes q|quiet f|fix-broken fix-missing m no-install-recommends " +
		"no-install-suggests force-yes allow-downgrades purge auto-remove installed o|option=")
	if !ok {
		return 2
	}
	action, names := verb(options.Operands)
	if action == "list" && options.Has("installed") {
		return g.listPackages(p, names, "%s/now [installed]\n")
	}
	if needsRoot(p, "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)\n"+
		"E: Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), are you root?") {
		return 100
	}
	patient := p.Args[0] == "apt" || strings.Contains(strings.Join(options.Values("o"), " "), "Lock::Timeout")
	if g.installing && (!patient || action == "update") {
		p.Errorf("E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by another process (apt-get).")
		p.Errorf("E: Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), is another process using it?")
		return 100
	}
	defer g.lockPackages(p)()
	if action == "update" {
		g.updateIndex(p)
		return 0
	}
	agreed := options.Has("y") || len(options.Values("q")) > 1
	return g.manage(p, action, names, agreed, 100)
}

// updateIndex only warns about a mirror that it cannot reach, as apt does.
func (g *Guest) updateIndex(p *shell.Process) {
	if err := g.outside.Internet(80); err != nil {
		p.Sim().Sleep(mirrorPatience)
		p.Errorf("W: Failed to fetch the package lists: %v", err)
		return
	}
	p.Sim().Sleep(indexTime)
	g.Indexed = true
	p.Printf("Reading package lists... Done\n")
}

func (g *Guest) dnf(p *shell.Process) int {
	options, ok := p.Options("y|assumeyes q|quiet allowerasing skip-broken refresh security nogpgcheck setopt=")
	if !ok {
		return 2
	}
	action, names := verb(options.Operands)
	if action == "list" && len(names) > 0 && names[0] == "installed" {
		return g.listPackages(p, names[1:], "%s.x86_64 @System\n")
	}
	if needsRoot(p, "Error: This command has to be run with superuser privileges (under the root user on most systems).") {
		return 1
	}
	defer g.lockPackages(p)()
	return g.manage(p, action, names, options.Has("y"), 1)
}

func (g *Guest) extras(p *shell.Process) int {
	options, ok := p.Options("y")
	if !ok {
		return 2
	}
	action, topics := verb(options.Operands)
	name := map[string]string{"nginx1": "nginx", "nginx1.12": "nginx", "docker": "docker"}[strings.Join(topics, " ")]
	switch {
	case name == "" || action != "install" && action != "enable":
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	case needsRoot(p, "You lack permissions to write to system configuration."):
		return 1
	}
	g.Indexed = g.Indexed || name == "nginx"
	if action == "enable" {
		return 0
	}
	return p.Run("yum", "install", "-y", name)
}

func (g *Guest) lockPackages(p *shell.Process) (unlock func()) {
	for g.installing && p.Sim().Halted() == nil {
		p.Sim().Sleep(time.Second)
	}
	g.installing = true
	return func() { g.installing = false }
}

// manage carries out what apt and dnf have in common. failure is the manager's exit status for an error.
func (g *Guest) manage(p *shell.Process, action string, names []string, agreed bool, failure int) int {
	switch action {
	case "install":
		return g.installPackages(p, names, agreed, failure)
	case "remove", "purge", "erase":
		if slices.ContainsFunc(names, func(name string) bool { return g.Packages[name] }) && !agreed && !confirm(p) {
			return 1
		}
		for _, name := range names {
			g.remove(p, name)
		}
	case "update", "upgrade", "dist-upgrade", "full-upgrade", "makecache":
		if g.Family == Amazon && !g.download(p) {
			return failure
		}
		p.Sim().Sleep(upgradeTime)
		p.Printf("Nothing to do.\n")
	case "clean", "autoclean", "autoremove": // the lab keeps no cache and installs no dependencies
	default:
		return p.NotSimulated("the command \"%s %s\"", p.Args[0], action)
	}
	return 0
}

func (g *Guest) installPackages(p *shell.Process, names []string, agreed bool, failure int) int {
	image := g.facts().kind
	var wanted []string
	for _, name := range names {
		row, known := software.FindPackage(name)
		switch {
		case g.Packages[name]:
			p.Printf("%s is already the newest version.\n", name)
		case !known || row.NotSimulatedOn.Has(image):
			return p.NotSimulated("the package %q", name)
		case g.Family == Ubuntu && (!row.For.Has(image) || !g.Indexed):
			p.Errorf("E: Unable to locate package %s", name)
			return failure
		case row.NoCandidateOn.Has(image):
			p.Errorf("E: Package '%s' has no installation candidate", name)
			return failure
		case row.ExtrasTopic != "" && image == software.AmazonLinux2 && !g.Indexed:
			p.Errorf("No package %s available. It is in the Amazon Linux Extra topic %s.\nError: Nothing to do", name, row.ExtrasTopic)
			return failure
		case !row.For.Has(image):
			p.Errorf("No match for argument: %s\nError: Unable to find a match: %s", name, name)
			return failure
		default:
			wanted = append(wanted, name)
		}
	}
	if len(wanted) == 0 {
		return 0
	}
	// apt asks only when it would install more than it was told to, which every server package makes it do.
	asks := g.Family == Amazon || slices.ContainsFunc(wanted, func(name string) bool { return packageRow(name).Service != "" })
	if asks && !agreed && !confirm(p) {
		return 1
	}
	if !g.download(p) {
		return failure
	}
	p.Sim().Sleep(installTime)
	for _, name := range wanted {
		p.Printf("Setting up %s ...\n", name)
		g.unpack(name)
		if service := packageRow(name).Service; g.Family == Ubuntu && g.Services[service].Enabled {
			if err := g.Start(service); err != nil {
				p.Errorf("Not starting %s: %v", service, err)
			}
		}
	}
	return 0
}

func (g *Guest) download(p *shell.Process) bool {
	port := 80
	if g.Family == Amazon {
		port = 443
	}
	err := g.outside.Internet(port)
	if err != nil {
		p.Sim().Sleep(mirrorPatience)
		p.Errorf("Error: Failed to download packages: %v", err)
	}
	return err == nil
}

// TerminalVariable is set in a session that has a terminal with nobody at it, as a provisioner's has.
const TerminalVariable = "SSH_TTY"

func confirm(p *shell.Process) bool {
	p.Printf("Do you want to continue? [Y/n] ")
	answer, _ := bufio.NewReader(p.Stdin).ReadString('\n')
	if answer == "" && p.Env[TerminalVariable] != "" {
		p.NotSimulated("waiting forever for an answer to %s's question; pass -y", p.Args[0])
	}
	agreed := strings.HasPrefix(strings.ToLower(answer), "y")
	if !agreed {
		p.Printf("Abort.\n")
	}
	return agreed
}

func (g *Guest) remove(p *shell.Process, name string) {
	if !g.Packages[name] {
		p.Printf("Package '%s' is not installed, so not removed\n", name)
		return
	}
	p.Printf("Removing %s ...\n", name)
	if service := packageRow(name).Service; service != "" {
		g.Stop(service)
		delete(g.Services, service)
	}
	delete(g.Packages, name)
}

func (g *Guest) listPackages(p *shell.Process, names []string, format string) int {
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(g.Packages))
	}
	exit := 0
	for _, name := range names {
		if g.Packages[name] {
			p.Printf(format, name)
			continue
		}
		exit = p.Fail("package %s is not installed", name)
	}
	return exit
}

func (g *Guest) dpkg(p *shell.Process) int {
	options, ok := p.Options("l|list s|status print-architecture")
	switch {
	case !ok:
		return 2
	case options.Has("print-architecture"):
		p.Printf("amd64\n")
		return 0
	case options.Has("s"):
		return g.listPackages(p, options.Operands, "Package: %s\nStatus: install ok installed\n")
	}
	return g.listPackages(p, options.Operands, "ii  %s\n")
}

func (g *Guest) rpm(p *shell.Process) int {
	options, ok := p.Options("q|query a|all")
	if !ok {
		return 2
	}
	return g.listPackages(p, options.Operands, "%s.x86_64\n")
}

func (g *Guest) snap(p *shell.Process) int {
	options, ok := p.Options("classic")
	if !ok {
		return 2
	}
	action, names := verb(options.Operands)
	name := map[string]string{"aws-cli": "awscli", "amazon-ssm-agent": "amazon-ssm-agent"}[strings.Join(names, " ")]
	if action != "install" || name == "" {
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	}
	if needsRoot(p, "error: access denied (try with sudo)") || !g.download(p) {
		return 1
	}
	p.Sim().Sleep(installTime)
	g.unpack(name)
	p.Printf("%s installed\n", names[0])
	return 0
}

func (g *Guest) lsbRelease(p *shell.Process) int {
	options, ok := p.Options("s|short c|codename r|release i|id")
	if !ok {
		return 2
	}
	for _, fact := range [][3]string{{"i", "Distributor ID", "Ubuntu"}, {"r", "Release", g.Release}, {"c", "Codename", g.facts().codename}} {
		switch {
		case options.Has(fact[0]) && options.Has("s"):
			p.Printf("%s\n", fact[2])
		case options.Has(fact[0]):
			p.Printf("%s:\t%s\n", fact[1], fact[2])
		}
	}
	return 0
}
