package awsprovider

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

type source = model.Type[*session]

func dataSources() map[string]*source {
	reads := map[string]func(*op) error{
		"aws_ami": readImage, "aws_ami_ids": readImageIDs, "aws_availability_zones": readZones, "aws_region": readRegion, "aws_caller_identity": readCaller,
		"aws_iam_policy_document": readPolicyDocument, "aws_ssm_parameter": readParameter,
		"aws_secretsmanager_secret": readSecret, "aws_secretsmanager_secret_version": readSecretVersion,
		"aws_partition": func(o *op) error {
			o.Values.Merge(values{"id": "aws", "partition": "aws", "dns_suffix": "amazonaws.com", "reverse_dns_prefix": "com.amazonaws"})
			return nil
		},
		"aws_iam_role":     lookup(roleType, "name"),
		"aws_s3_bucket":    lookup("aws_s3_bucket", "bucket"),
		"aws_vpc":          one("aws_vpc", "id=vpc-id cidr_block=cidr default=is-default state=state"),
		"aws_subnet":       one("aws_subnet", "id=subnet-id vpc_id=vpc-id cidr_block=cidr availability_zone=availability-zone default_for_az=default-for-az state=state"),
		groupType:          one(groupType, "id=group-id name=group-name vpc_id=vpc-id"),
		"aws_instance":     one("aws_instance", "instance_id=instance-id"),
		"aws_subnets":      many("aws_subnet", "", "ids=id"),
		"aws_instances":    many("aws_instance", "instance_state_names=instance-state-name", "ids=id private_ips=private_ip public_ips=public_ip"),
		"aws_route53_zone": readZone,
	}
	sources := map[string]*source{}
	for name, read := range reads {
		sources[name] = &source{Rules: model.Rules{SDK: true, OwnID: true}, Read: func(o *op) error {
			o.Values.Fill(values{"region": region(o)})
			if err := checkRegion(region(o)); err != nil {
				return err
			}
			return read(o)
		}}
	}
	sources["aws_iam_policy_document"].Defaults = values{"version": "2012-10-17", "statement.effect": "Allow"}
	sources["aws_iam_policy_document"].Checks = checks{"statement.effect": model.OneOf("Allow Deny"), "version": model.OneOf("2008-10-17 2012-10-17")}
	sources["aws_ami"].Defaults = values{"most_recent": false, "include_deprecated": false}
	sources["aws_ami_ids"].Defaults = values{"sort_ascending": false, "include_deprecated": false}
	sources["aws_ssm_parameter"].Defaults = values{"with_decryption": true}
	sources["aws_secretsmanager_secret_version"].Defaults = values{"version_stage": aws.CurrentStage}
	sources[secretType].ExactlyOne = []string{"arn name"}
	sources["aws_instances"].Defaults = values{"instance_state_names": []string{aws.Running}}
	return sources
}

// report fills a data source's results from an object.
func report(o *op, object *aws.Object) {
	for name, value := range object.Attrs {
		if o.Values[name] == attrs.Unknown {
			o.Values[name] = value
		}
	}
	o.Values.Set("tags", o.Client.visible(object.Attrs.Map("tags_all")))
}

func lookup(typeName, argument string) func(*op) error {
	return func(o *op) error {
		object := find(o, typeName, o.Values.String(argument))
		if object == nil {
			return fmt.Errorf("couldn't find resource %q", o.Values.String(argument))
		}
		report(o, object)
		return nil
	}
}

// filters reads a data source's filter blocks and tags, and the arguments that stand for filters,
// which are listed as argument=filter.
func filters(o *op, arguments string) []aws.Filter {
	var all []aws.Filter
	for _, block := range o.Config.Blocks("filter") {
		all = append(all, aws.Filter{Name: block.String("name"), Values: block.Strings("values")})
	}
	tags := o.Config.Map("tags").With(o.Config.Map("instance_tags"))
	for _, key := range tags.Keys() {
		all = append(all, aws.Filter{Name: "tag:" + key, Values: []string{tags.String(key)}})
	}
	for pair := range strings.FieldsSeq(arguments) {
		argument, name, _ := strings.Cut(pair, "=")
		if o.Values[argument] == true {
			all = append(all, aws.Filter{Name: name, Values: []string{"true"}})
		} else if wanted := o.Values.Strings(argument); len(wanted) > 0 {
			all = append(all, aws.Filter{Name: name, Values: wanted})
		}
	}
	return all
}

func search(o *op, typeName, arguments string) ([]*aws.Object, error) {
	o.Client.Open(region(o))
	return o.Client.Select(typeName, aws.In(region(o), o.Client.List(typeName)), filters(o, arguments))
}

func one(typeName, arguments string) func(*op) error {
	return func(o *op) error {
		found, err := search(o, typeName, arguments)
		if err != nil {
			return err
		}
		o.Values.Fill(values{"state": "available"})
		return reportOnly(o, found)
	}
}

func reportOnly(o *op, found []*aws.Object) error {
	switch len(found) {
	case 0:
		return errors.New("no matching object found; check the filters and the region")
	case 1:
		report(o, found[0])
		return nil
	}
	return fmt.Errorf("%d objects matched; use additional constraints to reduce matches to a single one", len(found))
}

// many reads a data source whose results are lists, given as result=attribute.
func many(typeName, arguments, results string) func(*op) error {
	return func(o *op) error {
		found, err := search(o, typeName, arguments)
		o.Values["id"] = region(o)
		for pair := range strings.FieldsSeq(results) {
			result, attribute, _ := strings.Cut(pair, "=")
			list := []string{}
			for _, object := range found {
				list = append(list, object.Attrs.Strings(attribute)...)
			}
			o.Values.Set(result, list)
		}
		return err
	}
}

func matchingImages(o *op) ([]*aws.Object, error) {
	pattern, err := regexp.Compile(o.Config.String("name_regex"))
	if err != nil {
		return nil, fmt.Errorf("name_regex: %w", err)
	}
	images, err := o.Client.Select("aws_ami", o.Client.DescribeImages(o.Config.Strings("owners")), filters(o, ""))
	return slices.DeleteFunc(images, func(image *aws.Object) bool { return !pattern.MatchString(image.Attrs.String("name")) }), err
}

func byCreation(a, b *aws.Object) int {
	return strings.Compare(a.Attrs.String("creation_date"), b.Attrs.String("creation_date"))
}

func readImageIDs(o *op) error {
	images, err := matchingImages(o)
	slices.SortStableFunc(images, byCreation)
	if !o.Values.Bool("sort_ascending") {
		slices.Reverse(images)
	}
	ids := []string{}
	for _, image := range images {
		ids = append(ids, image.ID)
	}
	o.Values["id"] = region(o)
	o.Values.Set("ids", ids)
	return err
}

func readImage(o *op) error {
	wanted := filters(o, "")
	owners := o.Config.Strings("owners")
	pinned := slices.ContainsFunc(wanted, func(f aws.Filter) bool { return model.Listed("image-id owner-id owner-alias", f.Name) })
	if o.Values.Bool("most_recent") && len(owners) == 0 && !pinned && !o.Values.Bool("allow_unsafe_filter") {
		return model.Faultf("", "Most Recent Image Not Filtered", "With most_recent and no owners, anyone could publish the image that you get. Add owners.")
	}
	images, err := matchingImages(o)
	if err != nil {
		return err
	}
	if len(images) == 0 {
		return model.Faultf("", "Your query returned no results. Please change your search criteria and try again.",
			"The lab has a small catalogue of images, which `aws ec2 describe-images` lists.")
	}
	if len(images) > 1 && !o.Values.Bool("most_recent") {
		return model.Faultf("", "Your query returned more than one result. Please try a more specific search criteria, or set `most_recent` attribute to true.",
			"%d images match.", len(images))
	}
	report(o, slices.MaxFunc(images, byCreation))
	o.Values["arn"] = "arn:aws:ec2:" + region(o) + "::image/" + o.Values.String("id")
	return nil
}

func readZones(o *op) error {
	var zones []*aws.Object
	for _, name := range aws.Zones(region(o)) {
		if !slices.Contains(o.Config.Strings("exclude_names"), name) && !slices.Contains(o.Config.Strings("exclude_zone_ids"), aws.ZoneID(name)) {
			zones = append(zones, &aws.Object{Attrs: values{
				"zone_name": name, "zone_id": aws.ZoneID(name), "zone_type": "availability-zone", "region_name": region(o), "opt_in_status": "opt-in-not-required",
			}})
		}
	}
	zones, err := o.Client.Select("aws_availability_zone", zones, filters(o, "state=state"))
	names := []string{}
	ids := []string{}
	for _, zone := range zones {
		names = append(names, zone.Attrs.String("zone_name"))
		ids = append(ids, zone.Attrs.String("zone_id"))
	}
	o.Values.Merge(values{"id": region(o), "names": names, "zone_ids": ids, "group_names": []string{region(o) + "-zg-1"}})
	return err
}

func readRegion(o *op) error {
	name := cmp.Or(o.Config.String("name"), region(o))
	if err := checkRegion(name); err != nil {
		return err
	}
	o.Values.Merge(values{
		"id": name, "name": name, "region": name, "endpoint": "ec2." + name + ".amazonaws.com", "description": aws.FindRegion(name).Description,
	})
	return nil
}

func readCaller(o *op) error {
	o.Values.Merge(values{"id": aws.Account, "account_id": aws.Account, "arn": o.Client.caller.ARN, "user_id": o.Client.caller.UserID()})
	return nil
}

func readZone(o *op) error {
	zones := slices.DeleteFunc(o.Client.List("aws_route53_zone"), func(zone *aws.Object) bool {
		if id := o.Config.String("zone_id"); id != "" {
			return zone.ID != id
		}
		return zone.Attrs.String("name") != hostName(o.Config.String("name")) || zone.Attrs.Has("vpc") != (o.Config.Bool("private_zone") || o.Config.Has("vpc_id"))
	})
	if err := reportOnly(o, zones); err != nil {
		return err
	}
	o.Values.Merge(values{"name": zones[0].Attrs["name"], "private_zone": zones[0].Attrs.Has("vpc")})
	return nil
}

func readParameter(o *op) error {
	parameter, err := o.Client.Parameter(region(o), o.Values.String("name"))
	if err != nil {
		return err
	}
	delete(o.Values, "insecure_value")
	if parameter.Attrs.String("type") != "SecureString" {
		o.Values["insecure_value"] = parameter.Attrs["value"]
	} else if !o.Values.Bool("with_decryption") {
		o.Values["value"] = aws.Ciphertext(parameter)
	}
	report(o, parameter)
	return nil
}

func readSecret(o *op) error {
	secret, err := o.Client.Secret(region(o), cmp.Or(o.Config.String("arn"), o.Config.String("name")))
	if err == nil {
		report(o, secret)
	}
	return err
}

func readSecretVersion(o *op) error {
	secret, err := o.Client.Secret(region(o), o.Values.String("secret_id"))
	if err != nil {
		return err
	}
	if id := o.Config.String("version_id"); id != "" {
		return reportOnly(o, where(o, o.Type, "version_id", id))
	}
	version, err := o.Client.SecretVersion(secret, o.Values.String("version_stage"))
	if err == nil {
		report(o, version)
	}
	return err
}
