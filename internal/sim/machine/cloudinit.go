package machine

import (
	"cmp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (f *Fleet) cloudInitCommand(m *Machine, p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Flag("w", "wait"),
		shell.Flag("l", "long"),
		shell.Valued("c", "config-file"),
		shell.Flag("annotate"),
		shell.Flag("system"),
	)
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
	if options.Has("w") {
		ended := f.Sim.Await(&f.booted, sim.Forever, func() bool { return boot.End > 0 || !m.On })
		if !ended {
			return p.NotSimulated("waiting forever for a boot script that never ends")
		}
	}
	p.Printf("status: %s\n", strings.Replace(boot.Status, cloudinit.Degraded, cloudinit.Done, 1))
	if options.Has("l") {
		for _, problem := range boot.Problems {
			p.Printf("\t- %s\n", problem)
		}
	}
	switch boot.Status {
	case cloudinit.Failed:
		return 1
	case cloudinit.Degraded:
		return 2
	}
	return 0
}

// checkCloudConfig is `cloud-init schema`, which needs no instance.
func checkCloudConfig(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Valued("c", "config-file"), shell.Flag("annotate"), shell.Flag("system"))
	if !ok {
		return 2
	}
	if strings.Join(options.Operands, " ") != "schema" {
		return p.Fail("only `cloud-init schema -c FILE` works outside an instance")
	}
	file := cmp.Or(options.Value("c"), cloudinit.UserDataFile)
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
