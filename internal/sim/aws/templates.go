package aws

import (
	"cmp"
	"path"
	"strconv"
)

// Template finds the launch template version that a launch_template block names by id or name,
// and by a number, "$Latest" or "$Default". It returns the template and the version's number.
func (c *Cloud) Template(region string, block Attrs) (*Object, int, error) {
	template := c.Lookup("aws_launch_template", region, block.String("id"))
	named := In(region, c.Where("aws_launch_template", "name", block.String("name")))
	if template == nil && len(named) > 0 {
		template = named[0]
	}
	if template == nil {
		return nil, 0, Refuse("InvalidLaunchTemplateId.NotFound", "The launch template %s does not exist.",
			cmp.Or(block.String("id"), block.String("name")))
	}
	number, _ := strconv.Atoi(block.String("version"))
	switch block.String("version") {
	case "", "$Default":
		number = template.Attrs.Int("default_version")
	case "$Latest":
		number = template.Attrs.Int("latest_version")
	}
	if number < 1 || number > len(template.Private.List("versions")) {
		return nil, 0, Refuse("InvalidLaunchTemplateId.VersionNotFound", "Launch template %s has no version %s.",
			template.ID, block.String("version"))
	}
	return template, number, nil
}

// TemplateVersion returns the aws_launch_template attributes as they were at a version.
func TemplateVersion(template *Object, number int) Attrs {
	return template.Private.Blocks("versions")[number-1]
}

// applyTemplate returns a copy of spec, filled from its launch_template block, if it has one.
// The block is rewritten to name the version used.
func (c *Cloud) applyTemplate(region string, spec Attrs) (Attrs, error) {
	spec = Attrs{}.With(spec)
	block := spec.Block("launch_template")
	if block == nil {
		return spec, nil
	}
	template, number, err := c.Template(region, block)
	if err != nil {
		return nil, err
	}
	version := TemplateVersion(template, number)
	networkInterface := version.Block("network_interfaces")
	profile := version.Block("iam_instance_profile")
	given := Attrs{
		"ami":           version["image_id"],
		"instance_type": version["instance_type"],
		"key_name":      version["key_name"],
		"subnet_id":     networkInterface["subnet_id"],
		"vpc_security_group_ids": append(version.Strings("vpc_security_group_ids"),
			networkInterface.Strings("security_groups")...),
	}
	if !spec.Has("user_data") {
		given["user_data_base64"] = version["user_data"]
	}
	if networkInterface.String("associate_public_ip_address") != "" {
		given["associate_public_ip_address"] = networkInterface.Bool("associate_public_ip_address")
	}
	if profile != nil {
		given["iam_instance_profile"] = cmp.Or(profile.String("name"), path.Base(profile.String("arn")))
	}
	spec.Fill(given)
	for _, tagging := range version.Blocks("tag_specifications") {
		if tagging.String("resource_type") == "instance" {
			spec.Set("tags_all", tagging.Map("tags").With(spec.Map("tags")).With(spec.Map("tags_all")))
		}
	}
	spec.Set("launch_template", []Attrs{{
		"id":      template.ID,
		"name":    template.Attrs["name"],
		"version": strconv.Itoa(number),
	}})
	return spec, nil
}
