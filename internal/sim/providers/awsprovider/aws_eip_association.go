package awsprovider

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsEIPAssociation = awsType{
	name: "aws_eip_association",
	resource: &resource{
		Rules: model.Rules{ReplaceAll: true},
		needs: []need{
			{argument: "instance_id", typeName: "aws_instance"},
			{argument: "allocation_id", typeName: "aws_eip"},
		},
		create:       associateAddress,
		afterRead:    refreshEIPAssociation,
		beforeDelete: endEIPAssociation,
	},
}

func refreshEIPAssociation(o *op, _ *aws.Object) {
	if associatedAddress(o) == nil {
		o.Values = nil
	}
}

func endEIPAssociation(o *op, _ *aws.Object) error {
	if held := associatedAddress(o); held != nil {
		return o.Client.Disassociate(held)
	}
	return nil
}

func associatedAddress(o *op) *aws.Object {
	return o.Client.First("aws_eip", "association_id", o.Values.String("id"))
}

func associateAddress(o *op) (*aws.Object, error) {
	o.Sim.Sleep(o.Client.Durations(o.Type).Create)
	address := cmp.Or(find(o, "aws_eip", o.Values.String("allocation_id")),
		o.Client.First("aws_eip", "public_ip", o.Values.String("public_ip")))
	instance := find(o, "aws_instance", o.Values.String("instance_id"))
	if interfaceID := o.Values.String("network_interface_id"); interfaceID != "" {
		instance = o.Client.First("aws_instance", "primary_network_interface_id", interfaceID)
	}
	if address == nil || instance == nil {
		return nil, aws.Refuse("MissingParameter", "The request must name an Elastic IP and an instance")
	}
	if o.Values["allow_reassociation"] == false && address.Attrs.String("instance") != "" {
		return nil, aws.Refuse("Resource.AlreadyAssociated", "%s is already associated with %s", address.ID,
			address.Attrs.String("instance"))
	}
	if err := o.Client.Associate(address, instance); err != nil {
		return nil, err
	}
	now := o.Client.Current(address).Attrs
	o.Values.Fill(values{
		"allocation_id":        address.ID,
		"instance_id":          instance.ID,
		"public_ip":            now["public_ip"],
		"private_ip_address":   now["private_ip"],
		"network_interface_id": now["network_interface"],
	})
	o.Settle()
	return o.Client.Put(aws.Object{
		Type:    o.Type,
		ID:      now.String("association_id"),
		Region:  region(o),
		Address: o.Address,
		Attrs:   o.Values,
	})
}
