package aws

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// Filter is one filter of an EC2 describe call. An object passes if it is like any of Values.
type Filter struct {
	Name   string
	Values []string
}

// filterAttributes maps the filter names that are modelled, by type, to the attribute that each reads.
var filterAttributes = map[string]string{
	"aws_ami": "name image-id=id owner-id owner-alias=image_owner_alias architecture virtualization-type root-device-type " +
		"root-device-name state image-type platform platform-details description hypervisor is-public=public ena-support " +
		"creation-date block-device-mapping.volume-type=volume_type",
	"aws_availability_zone": "zone-name zone-id zone-type region-name opt-in-status state",
	"aws_ebs_volume":        "volume-id=id availability-zone size encrypted volume-type=type",
	"aws_eip":               "allocation-id=id public-ip instance-id=instance domain",
	"aws_instance": "instance-id=id instance-state-name=instance_state instance-type image-id=ami subnet-id availability-zone key-name " +
		"ip-address=public_ip private-ip-address=private_ip instance.group-id=vpc_security_group_ids",
	"aws_key_pair":       "key-name key-pair-id",
	"aws_security_group": "group-id=id group-name=name vpc-id description owner-id",
	"aws_subnet": "subnet-id=id vpc-id availability-zone availabilityZone=availability_zone availability-zone-id cidr-block " +
		"cidr=cidr_block default-for-az defaultForAz=default_for_az map-public-ip-on-launch state owner-id",
	"aws_vpc": "vpc-id=id cidr=cidr_block cidr-block is-default=default isDefault=default state owner-id dhcp-options-id",
}

// Select keeps the objects of one type that pass every filter. The error is a *sim.Halt for a
// filter that has no model.
func (c *Cloud) Select(typeName string, objects []*Object, filters []Filter) ([]*Object, error) {
	for _, filter := range filters {
		read := c.filterReader(typeName, filter.Name)
		if read == nil {
			return nil, &sim.Halt{Kind: sim.Unsupported, What: "the filter " + strconv.Quote(filter.Name) + " on " + typeName}
		}
		objects = slices.DeleteFunc(objects, func(object *Object) bool {
			return !slices.ContainsFunc(read(object), func(value string) bool {
				return slices.ContainsFunc(filter.Values, func(pattern string) bool { return Like(pattern, value) })
			})
		})
	}
	return objects, nil
}

func (c *Cloud) filterReader(typeName, name string) func(*Object) []string {
	if key, isTag := strings.CutPrefix(name, "tag:"); isTag {
		return func(o *Object) []string { return o.Attrs.Map("tags_all").Strings(key) }
	}
	if name == "tag-key" {
		return func(o *Object) []string { return o.Attrs.Map("tags_all").Keys() }
	}
	if typeName == "aws_instance" && name == "vpc-id" {
		return func(o *Object) []string { return []string{c.VPCOf(o).ID} }
	}
	for entry := range strings.FieldsSeq(filterAttributes[typeName]) {
		if listed, attribute, renamed := strings.Cut(entry, "="); listed == name {
			if !renamed {
				attribute = strings.ReplaceAll(name, "-", "_")
			}
			return func(o *Object) []string { return filterValues(o, attribute) }
		}
	}
	return nil
}

func filterValues(object *Object, attribute string) []string {
	switch value := object.Attrs[attribute].(type) {
	case bool:
		return []string{strconv.FormatBool(value)}
	case float64:
		return []string{strconv.Itoa(int(value))}
	case nil:
		// Networks are always available, and only default ones carry the flags that say so.
		return map[string][]string{"state": {"available"}, "default": {"false"}, "default_for_az": {"false"}}[attribute]
	}
	return object.Attrs.Strings(attribute)
}

// DescribeImages returns the images that belong to any of owners, or all of them if owners is
// empty, as objects with the attributes of the aws_ami data source.
func (c *Cloud) DescribeImages(owners []string) []*Object {
	return slices.DeleteFunc(slices.Concat(describedCatalogue(), describeImages(c.state.Images)), func(image *Object) bool {
		owner := image.Attrs.String("owner_id")
		return len(owners) > 0 && !slices.ContainsFunc(owners, func(wanted string) bool {
			return wanted == owner || wanted == image.Attrs.String("image_owner_alias") || wanted == "self" && owner == Account
		})
	})
}

var describedCatalogue = sync.OnceValue(func() []*Object { return describeImages(catalogue()) })

func describeImages(images []Image) []*Object {
	var described []*Object
	for _, image := range images {
		platform := ""
		details := "Linux/UNIX"
		if image.OS == Windows {
			platform = "windows"
			details = "Windows"
		}
		described = append(described, &Object{Type: "aws_ami", ID: image.ID, Attrs: Attrs{}.With(Attrs{
			"id": image.ID, "image_id": image.ID, "name": image.Name, "description": image.Name,
			"owner_id": image.Owner, "image_owner_alias": image.OwnerAlias, "image_location": image.Owner + "/" + image.Name, "public": image.Owner != Account,
			"architecture": image.Architecture, "creation_date": image.Created.Format("2006-01-02T15:04:05.000Z"),
			"platform": platform, "platform_details": details, "root_device_name": image.RootDevice(), "volume_type": image.rootKind(),
			"root_device_type": "ebs", "virtualization_type": "hvm", "hypervisor": "xen", "image_type": "machine", "state": "available",
			"ena_support": true, "tags_all": image.Tags,
		})})
	}
	return described
}
