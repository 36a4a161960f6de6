package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Subcommand parses the command line of a lab command. If action is "", it has been answered with exit.
func Subcommand(p *shell.Process, help, spec string) (action string, options shell.Options, exit int) {
	if len(p.Args) < 2 || slices.Contains([]string{"--help", "-h", "help"}, p.Args[1]) || p.Args[len(p.Args)-1] == "--help" {
		p.Printf("%s", help)
		return "", options, 0
	}
	rest := p.Child()
	rest.Args = slices.Delete(slices.Clone(p.Args), 1, 2)
	options, ok := rest.Options(spec)
	if !ok {
		return "", options, 2
	}
	return p.Args[1], options, 0
}

// Misuse refuses a command line that a lab command cannot follow.
func Misuse(p *shell.Process) int {
	p.Fail("cannot follow that; see `%s --help`", p.Args[0])
	return 2
}

// Table prints rows whose cells are separated by tabs, in columns.
func Table(p *shell.Process, rows []string) {
	columns := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(rows, "\n"))
	_ = columns.Flush() // a simulated stream cannot fail
}

const machineHelp = `machine: look inside instances, with no network or key needed

  machine list
  machine log NAME          Show what the user data printed.
  machine run NAME COMMAND  Run a command as root.
  machine reboot NAME
  machine wait [NAME]       Wait until booting has ended.

NAME is an instance id, a Terraform address, a Name tag or an IP address. Every machine that
matches is used, and an address without its [key] matches all of its instances.
`

func (f *Fleet) machineCommand(p *shell.Process) int {
	action, options, exit := Subcommand(p, machineHelp, "+")
	switch {
	case action == "":
		return exit
	case action == "list":
		f.listMachines(p)
		return 0
	case action == "wait" && len(options.Operands) == 0:
		options.Operands = []string{""}
	case len(options.Operands) == 0, (action == "run") != (len(options.Operands) > 1),
		!slices.Contains([]string{"log", "run", "reboot", "wait"}, action):
		return Misuse(p)
	}
	found := f.find(options.Operands[0])
	if len(found) == 0 && options.Operands[0] != "" {
		return p.Fail("no machine is called %q; see `machine list`", options.Operands[0])
	}
	for _, m := range found {
		exit = cmp.Or(f.operate(p, m, action, strings.Join(options.Operands[1:], " ")), exit)
	}
	return exit
}

func (f *Fleet) operate(p *shell.Process, m *Machine, action, command string) int {
	switch {
	case action == "log":
		p.Printf("%s", m.System.Read(cloudinit.Log))
	case action == "wait":
		f.Sim.Await(&f.booted, sim.Forever, func() bool { return !m.On || m.LastBoot().End > 0 })
	case !m.On:
		return p.Fail("%s is not running", m.ID)
	case action == "reboot":
		f.powerOff(m)
		f.powerOn(m)
	default:
		session := f.Guest(m).Login(vfs.Root)
		session.Stdin = p.Stdin
		session.Stdout = p.Stdout
		session.Stderr = p.Stderr
		exit := Execute(f.Guest(m), session, command)
		f.RecordSession(Session{Via: "machine", Instance: m.ID, User: vfs.Root, Command: command, Exit: exit})
		return exit
	}
	return 0
}

// Execute runs a command line in a guest's own shell.
func Execute(g *guest.Guest, p *shell.Process, command string) int {
	if g.Family == guest.Windows {
		return windows.Run(g, command, p.Stdout)
	}
	return p.Run("bash", "-c", command)
}

// find returns the machines that answer to a name, oldest first. Every machine answers to "".
func (f *Fleet) find(name string) []*Machine {
	var found []*Machine
	for _, instance := range f.Cloud.List("aws_instance") {
		attrs := instance.Attrs
		names := []string{"", instance.ID, instance.Address, attrs.Map("tags_all").String("Name"), attrs.String("public_ip"), attrs.String("private_ip")}
		if m := f.Machines[instance.ID]; m != nil && (slices.Contains(names, name) || strings.HasPrefix(instance.Address, name+"[")) {
			found = append(found, m)
		}
	}
	return found
}

func (f *Fleet) listMachines(p *shell.Process) {
	rows := []string{"ID\tRESOURCE\tSTATE\tPUBLIC IP\tPRIVATE IP\tBOOTS\tCLOUD-INIT\tVERSION"}
	for _, m := range f.find("") {
		v := f.describe(m, f.Instance(m))
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%d\t%s\t%s", v.ID, cmp.Or(v.Address, v.Name, "-"), v.State,
			cmp.Or(v.PublicIP, "-"), v.PrivateIP, len(v.Boots), m.LastBoot().Status, cmp.Or(v.Version, "-")))
	}
	Table(p, rows)
}

const vpnHelp = `vpn: put this computer inside a VPC, where it has the address ` + network.VPNIP + `

  vpn connect [VPC]   Join a VPC, by id or Terraform address. Without one, the default VPC.
  vpn disconnect
  vpn status
`

func (f *Fleet) vpnCommand(p *shell.Process) int {
	action, options, exit := Subcommand(p, vpnHelp, "")
	switch name := strings.Join(options.Operands, " "); action {
	case "":
		return exit
	case "connect":
		f.Cloud.Open(aws.DefaultRegion)
		vpcs := f.Cloud.List("aws_vpc")
		at := slices.IndexFunc(vpcs, func(vpc *aws.Object) bool {
			return name == "" && vpc.Default && vpc.Region == aws.DefaultRegion || name != "" && (vpc.ID == name || vpc.Address == name)
		})
		if at < 0 {
			return p.Fail("there is no VPC %q", name)
		}
		f.VPN = vpcs[at].ID
	case "disconnect":
		f.VPN = ""
	case "status":
		p.Printf("%s\n", cmp.Or(f.VPN, "not connected"))
	default:
		return Misuse(p)
	}
	return 0
}
