package machine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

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
	// The options of a command to run are that command's own.
	action, options, exit := parseSubcommand(p, machineHelp, func(rest *shell.Process) (shell.Options, bool) {
		return rest.ParseLeadingOptions()
	})
	operands := options.Operands
	switch {
	case action == "":
		return exit
	case action == "list":
		f.listMachines(p)
		return 0
	case action == "wait" && len(operands) == 0:
		return f.operateAll(p, action, "", "")
	case action == "run" && len(operands) > 1:
		return f.operateAll(p, action, operands[0], strings.Join(operands[1:], " "))
	case slices.Contains([]string{"log", "reboot", "wait"}, action) && len(operands) == 1:
		return f.operateAll(p, action, operands[0], "")
	}
	return Misuse(p)
}

// operateAll acts on every machine that answers to name, and returns the status of the last that failed.
func (f *Fleet) operateAll(p *shell.Process, action, name, command string) int {
	found := f.find(name)
	if len(found) == 0 && name != "" {
		return p.Fail("no machine is called %q; see `machine list`", name)
	}
	exit := 0
	for _, m := range found {
		own := f.operate(p, m, action, command)
		exit = cmp.Or(own, exit)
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
		if m := f.Machines[instance.ID]; m != nil && answersTo(instance, name) {
			found = append(found, m)
		}
	}
	return found
}

func answersTo(instance *aws.Object, name string) bool {
	attrs := instance.Attrs
	switch name {
	case "", instance.ID, instance.Address, nameTag(instance), attrs.String("public_ip"), attrs.String("private_ip"):
		return true
	}
	return strings.HasPrefix(instance.Address, name+"[")
}

func nameTag(instance *aws.Object) string { return instance.Attrs.Map("tags_all").String("Name") }

func (f *Fleet) listMachines(p *shell.Process) {
	rows := []string{"ID\tRESOURCE\tSTATE\tPUBLIC IP\tPRIVATE IP\tBOOTS\tCLOUD-INIT\tVERSION"}
	for _, m := range f.find("") {
		v := f.describe(m, f.Instance(m))
		cells := []string{
			v.ID,
			cmp.Or(v.Address, v.Name, "-"),
			v.State,
			cmp.Or(v.PublicIP, "-"),
			v.PrivateIP,
			strconv.Itoa(len(v.Boots)),
			m.LastBoot().Status,
			cmp.Or(v.Version, "-"),
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	Table(p, rows)
}
