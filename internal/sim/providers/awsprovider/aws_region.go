package awsprovider

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var awsRegion = awsType{
	name: "aws_region",
	dataSources: dataSources{
		"aws_region": {read: readRegion},
	},
}

func readRegion(o *op) error {
	name := cmp.Or(o.Config.String("name"), region(o))
	if err := checkRegion(name); err != nil {
		return err
	}
	o.Values.Merge(values{
		"id":          name,
		"name":        name,
		"region":      name,
		"endpoint":    "ec2." + name + ".amazonaws.com",
		"description": aws.FindRegion(name).Description,
	})
	return nil
}
