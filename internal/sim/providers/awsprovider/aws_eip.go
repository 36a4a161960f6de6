package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsEIP = awsType{
	name:      "aws_eip",
	retired:   map[string]int{"vpc": 6},
	idPrefix:  "eipalloc",
	notFound:  "InvalidAllocationID.NotFound",
	durations: aws.Durations{Create: 2 * time.Second, Update: 2 * time.Second, Delete: 2 * time.Second},
	filters: aws.Filters{
		"allocation-id": {Attribute: "id"},
		"domain":        {Attribute: "domain"},
		"instance-id":   {Attribute: "instance"},
		"public-ip":     {Attribute: "public_ip"},
	},
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"address", "domain", "ipam_pool_id", "network_border_group", "public_ipv4_pool"},
			Checks:  checks{"domain": model.OneOf("vpc", "standard")},
		},
		arn: "arn:aws:ec2:$region:$account:elastic-ip/$id",
		reported: values{
			"allocation_id":        template("$id"),
			"domain":               "vpc",
			"network_border_group": template("$region"),
			"public_ipv4_pool":     "amazon",
		},
		notSimulated:  []string{"address", "ipam_pool_id"},
		needs:         []need{{argument: "instance", typeName: "aws_instance"}},
		usedBy:        []reference{{"aws_nat_gateway", "allocation_id"}},
		inUseCode:     "InvalidIPAddress.InUse",
		deleteTimeout: 3 * time.Minute,
		check:         checkEIP,
		afterWrite:    associateWithHolder,
		beforeDelete:  disassociateEIP,
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-addresses",
		Key:      "Addresses",
		IDOption: "allocation-ids",
		Fields: awscli.Fields{
			"AllocationId":     "id",
			"PublicIp":         "public_ip",
			"InstanceId":       "instance",
			"AssociationId":    "association_id",
			"PrivateIpAddress": "private_ip",
			"Domain":           "domain",
		},
	},
}

func checkEIP(o *op) error {
	if o.Prior == nil {
		address := o.Client.NewPublicIP()
		o.Values.Merge(values{"public_ip": address, "public_dns": aws.PublicName(region(o), address)})
	}
	if interfaceID := o.Config.String("network_interface"); interfaceID != "" && addressHolder(o) == nil {
		return model.NotSimulated("an Elastic IP on %s, which is no instance's primary network interface", interfaceID)
	}
	// These are written only by associating, which also changes the instance's address.
	o.Forget("instance", "network_interface")
	return nil
}

func associateWithHolder(o *op, address *aws.Object) error {
	if instance := addressHolder(o); instance != nil && address.Attrs["instance"] != instance.ID {
		return o.Client.Associate(address, instance)
	}
	return nil
}

func disassociateEIP(o *op, address *aws.Object) error { return o.Client.Disassociate(address) }

// addressHolder is the instance that an aws_eip is configured to be on, or nil.
func addressHolder(o *op) *aws.Object {
	if interfaceID := o.Config.String("network_interface"); interfaceID != "" {
		return o.Client.First("aws_instance", "primary_network_interface_id", interfaceID)
	}
	return find(o, "aws_instance", o.Config.String("instance"))
}
