package aws

// CheckTarget refuses an instance that cannot join a target group.
func (c *Cloud) CheckTarget(group *Object, id string) error {
	if group.Attrs.String("target_type") != "instance" {
		return nil
	}
	instance := c.Lookup("aws_instance", group.Region, id)
	if instance == nil || instance.Attrs.String("instance_state") != Running {
		return Refuse("InvalidTarget",
			"The following targets are not in a running state and cannot be registered: '%s'", id)
	}
	if vpc := group.Attrs.String("vpc_id"); c.VPCOf(instance).ID != vpc {
		return Refuse("InvalidTarget", "The following targets are not in the target group VPC '%s': '%s'", vpc, id)
	}
	return nil
}
