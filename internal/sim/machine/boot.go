package machine

import (
	"io"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// The kinds of event that machines emit. Each has the instance's id as its Object.
const (
	// EventBoot spans the time from power on to the end of cloud-init. Its Detail is "first" or "again".
	EventBoot = "boot"
	// EventStop is the moment at which a machine that is kept loses power.
	EventStop = "stop"
)

// How long the stages of a boot take. The figures are illustrative.
const (
	kernelTime  = 15 * time.Second
	configTime  = 3 * time.Second
	windowsTime = 90 * time.Second
)

const maxTerminated = 100

func (f *Fleet) watch(before, after *aws.Object) error {
	switch {
	case after != nil && after.Type == "aws_instance":
		f.follow(after)
	case after != nil && after.Type == "aws_volume_attachment":
		f.rescan(after, false)
	case after != nil:
	case before.Type == "aws_volume_attachment":
		f.rescan(before, true)
	case before.Type == "aws_ebs_volume":
		delete(f.Volumes, before.ID)
	case before.Type == "aws_instance":
		f.bury(before)
	}
	return nil
}

// follow gives a machine power, or takes it away, as its instance changes state.
func (f *Fleet) follow(instance *aws.Object) {
	m := f.Machines[instance.ID]
	state := instance.Attrs.String("instance_state")
	switch {
	case state == aws.ShuttingDown:
		f.bury(instance)
	case state == aws.Running && m == nil:
		m = &Machine{ID: instance.ID, System: f.installed(instance.Attrs.String("ami")).Clone()}
		put(&f.Machines, m.ID, m)
		f.powerOn(m)
	case state == aws.Running && !m.On:
		f.powerOn(m)
	case state != aws.Running && m != nil && m.On:
		f.powerOff(m)
	}
}

func (f *Fleet) powerOff(m *Machine) {
	f.Sim.Emit(sim.Event{Kind: EventStop, Address: f.Instance(m).Address, Object: m.ID})
	m.On = false
	f.Guest(m).ShutDown()
}

func (f *Fleet) bury(instance *aws.Object) {
	m := f.Machines[instance.ID]
	if m == nil {
		return
	}
	last := f.describe(m, instance)
	last.State = "terminated"
	f.Terminated = appendLatest(f.Terminated, last, maxTerminated)
	if m.On && f.Instance(m) != nil {
		f.Guest(m).ShutDown()
	}
	m.On = false
	delete(f.Machines, m.ID)
}

func (f *Fleet) rescan(attachment *aws.Object, detached bool) {
	m := f.Machines[attachment.Attrs.String("instance_id")]
	if m == nil || !m.On {
		return
	}
	if id := attachment.Attrs.String("volume_id"); detached {
		f.Guest(m).Detach(id, f.volume(id))
	}
	f.Guest(m).ScanDevices()
}

func (f *Fleet) powerOn(m *Machine) {
	instance := f.Instance(m)
	g := f.Guest(m)
	first := len(m.Boots) == 0
	userData := aws.UserData(instance.Attrs)
	boot := &Boot{
		Start: f.Seconds(), UserData: cloudinit.Text(userData), PublicIP: instance.Attrs.String("public_ip"),
		Report: cloudinit.Report{Status: cloudinit.Running, Format: "none", Modules: []string{}, Scripts: []cloudinit.Script{}, Problems: []string{}},
	}
	m.On = true
	m.Boots = append(m.Boots, boot)
	g.Go(func() {
		end := f.Sim.Begin(sim.Event{Kind: EventBoot, Address: instance.Address, Object: m.ID, Detail: map[bool]string{true: "first", false: "again"}[first]})
		defer func() {
			end(boot.Status != cloudinit.Done)
			f.Sim.Notify(&f.booted)
		}()
		if m.System.Family == guest.Windows {
			f.bootWindows(g, boot, first)
		} else {
			f.bootLinux(g, &cloudinit.Boot{Guest: g, UserData: userData, First: first, Key: f.keyPair(instance), Report: &boot.Report})
		}
		boot.End = f.Seconds()
	})
}

func (f *Fleet) keyPair(instance *aws.Object) string {
	if pair := f.Cloud.Lookup("aws_key_pair", instance.Region, instance.Attrs.String("key_name")); pair != nil {
		return pair.Attrs.String("public_key")
	}
	return ""
}

func (f *Fleet) bootLinux(g *guest.Guest, boot *cloudinit.Boot) {
	f.Sim.Sleep(kernelTime)
	g.ScanDevices()
	boot.Early()
	g.StartUp()
	f.Sim.Sleep(configTime)
	boot.Final()
	g.WatchCron()
}

func (f *Fleet) bootWindows(g *guest.Guest, boot *Boot, first bool) {
	f.Sim.Sleep(windowsTime)
	windows.OpenPorts(g.System)
	status := cloudinit.Done
	switch script, ok := windows.Script(boot.UserData); {
	case ok && (first || strings.Contains(boot.UserData, "<persist>true</persist>")):
		exit := windows.Run(g, script, io.Discard)
		boot.Format = "script"
		boot.Scripts = []cloudinit.Script{{Name: "powershell", Text: script, Exit: exit}}
		if exit != 0 {
			status = cloudinit.Failed
		}
	case !ok && boot.UserData != "":
		boot.Format = "unhandled"
		status = cloudinit.Degraded
		boot.Problems = []string{"Windows runs only what stands between <powershell> or <script> tags."}
	}
	boot.Status = status
}

// LastBoot is the machine's latest boot.
func (m *Machine) LastBoot() *Boot { return m.Boots[len(m.Boots)-1] }

func (f *Fleet) cloudInitCommand(m *Machine, p *shell.Process) int {
	options, ok := p.Options("w|wait l|long c|config-file= annotate system")
	if !ok {
		return 2
	}
	switch strings.Join(options.Operands, " ") {
	case "schema":
		return checkCloudConfig(p)
	case "status":
	default:
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	}
	boot := m.LastBoot()
	if options.Has("w") && !f.Sim.Await(&f.booted, sim.Forever, func() bool { return boot.End > 0 || !m.On }) {
		return p.NotSimulated("waiting forever for a boot script that never ends")
	}
	p.Printf("status: %s\n", strings.Replace(boot.Status, cloudinit.Degraded, cloudinit.Done, 1))
	if options.Has("l") {
		for _, problem := range boot.Problems {
			p.Printf("\t- %s\n", problem)
		}
	}
	return map[string]int{cloudinit.Failed: 1, cloudinit.Degraded: 2}[boot.Status]
}

// checkCloudConfig is `cloud-init schema`, which needs no instance.
func checkCloudConfig(p *shell.Process) int {
	options, ok := p.Options("c|config-file= annotate system")
	if !ok {
		return 2
	}
	if strings.Join(options.Operands, " ") != "schema" {
		return p.Fail("only `cloud-init schema -c FILE` works outside an instance")
	}
	file := options.Value("c")
	if file == "" {
		file = "/var/lib/cloud/instance/user-data.txt"
	}
	data, err := p.ReadInput(file)
	if err != nil {
		return p.Fail("%s: %s", file, vfs.Reason(err))
	}
	if problems := cloudinit.Check(cloudinit.Text(data)); len(problems) > 0 {
		return p.Fail("invalid schema %s: %s", file, strings.Join(problems, "; "))
	}
	p.Printf("Valid schema %s\n", file)
	return 0
}
