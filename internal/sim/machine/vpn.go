package machine

import (
	"cmp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

const vpnHelp = `vpn: put this computer inside a VPC, where it has the address ` + network.VPNIP + `

  vpn connect [VPC]   Join a VPC, by id or Terraform address. Without one, the default VPC.
  vpn disconnect
  vpn status
`

func (f *Fleet) vpnCommand(p *shell.Process) int {
	action, options, exit := ParseSubcommand(p, vpnHelp)
	switch action {
	case "":
		return exit
	case "connect":
		return f.connectVPN(p, strings.Join(options.Operands, " "))
	case "disconnect":
		f.VPN = ""
	case "status":
		p.Printf("%s\n", cmp.Or(f.VPN, "not connected"))
	default:
		return Misuse(p)
	}
	return 0
}

func (f *Fleet) connectVPN(p *shell.Process, name string) int {
	f.Cloud.Open(aws.DefaultRegion)
	for _, vpc := range f.Cloud.List("aws_vpc") {
		wanted := vpc.ID == name || vpc.Address == name
		if name == "" {
			wanted = vpc.Default && vpc.Region == aws.DefaultRegion
		}
		if wanted {
			f.VPN = vpc.ID
			return 0
		}
	}
	return p.Fail("there is no VPC %q", name)
}
