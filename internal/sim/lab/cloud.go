package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/awsprovider"
	"github.com/tfdojo/tfdojo/internal/sim/providers/builtin"
)

func (b *bench) connectCloud() {
	b.cloud = aws.New(b.sim, &b.world.Cloud, awsprovider.Types())
	b.providers = builtin.Registry()
	awsprovider.Register(b.providers, b.cloud)
	b.aws = awscli.New(b.cloud, awsprovider.Listings())
	maps.Copy(b.commands, b.aws.Commands())
	b.views["cloud"] = func() any { return b.cloud.View() }
}
