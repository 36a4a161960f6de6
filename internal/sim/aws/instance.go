package aws

import (
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// The values of an instance's instance_state. A terminated instance is removed.
const (
	Pending      = "pending"
	Running      = "running"
	Stopping     = "stopping"
	Stopped      = "stopped"
	ShuttingDown = "shutting-down"
)

// Stop begins to stop a running instance. It gives up a public address that is not elastic.
func (c *Cloud) Stop(instance *Object) error {
	instance = c.Wait(instance)
	if instance == nil || instance.Attrs.String("instance_state") != Running {
		return nil
	}
	changes := Attrs{"instance_state": Stopping}
	if c.First("aws_eip", "instance", instance.ID) == nil {
		changes.Merge(c.publicAddress(instance, ""))
	}
	c.move(instance, StopTime, func(o *Object) error { return c.Update(o, Attrs{"instance_state": Stopped}) })
	return c.Update(instance, changes)
}

// Start begins to start a stopped instance.
func (c *Cloud) Start(instance *Object) error {
	instance = c.Wait(instance)
	if instance == nil || instance.Attrs.String("instance_state") != Stopped {
		return nil
	}
	c.move(instance, StartTime, c.run)
	return c.Update(instance, Attrs{"instance_state": Pending})
}

// Terminate begins to terminate an instance. Its Elastic IP and attached volumes outlive it.
func (c *Cloud) Terminate(instance *Object) error {
	instance = c.Current(instance)
	if instance == nil || instance.Attrs.String("instance_state") == ShuttingDown {
		return nil
	}
	if instance.Attrs.Bool("disable_api_termination") {
		return Refuse("OperationNotPermitted", "The instance '%s' may not be terminated. Turn off its 'disableApiTermination' attribute first.", instance.ID)
	}
	c.move(instance, TimingOf(instance.Type).Delete, c.bury)
	return c.Update(instance, Attrs{"instance_state": ShuttingDown})
}

// Wait waits until an instance is running, stopped or gone, and returns it as it then is.
func (c *Cloud) Wait(instance *Object) *Object {
	for task := c.transitions[instance.ID]; task != nil && !task.Done(); task = c.transitions[instance.ID] {
		if !task.Wait(sim.Forever) {
			break
		}
	}
	return c.Current(instance)
}

// move calls arrive after a delay, unless the instance has been sent elsewhere meanwhile.
func (c *Cloud) move(instance *Object, delay time.Duration, arrive func(*Object) error) {
	var task *sim.Task
	task = c.Sim.Go(func() {
		c.Sim.Sleep(delay)
		if c.transitions[instance.ID] != task {
			return
		}
		delete(c.transitions, instance.ID)
		if current := c.Current(instance); current != nil {
			// EC2 does not hear of what happens inside an instance, so a watcher's error has no caller.
			_ = arrive(current)
		}
	})
	c.transitions[instance.ID] = task
}

func (c *Cloud) run(instance *Object) error {
	changes := Attrs{"instance_state": Running}
	if instance.Attrs.String("public_ip") == "" && instance.Attrs.Bool("associate_public_ip_address") {
		changes.Merge(c.publicAddress(instance, c.NewPublicIP()))
	}
	return c.Update(instance, changes)
}

func (c *Cloud) bury(instance *Object) error {
	for _, address := range c.Where("aws_eip", "instance", instance.ID) {
		if err := c.Disassociate(address); err != nil {
			return err
		}
	}
	for _, attachment := range c.Where("aws_volume_attachment", "instance_id", instance.ID) {
		if err := c.Remove(attachment); err != nil {
			return err
		}
	}
	return c.Remove(instance)
}

// publicAddress gives the attributes of an instance whose public address is address, which may be empty.
func (c *Cloud) publicAddress(instance *Object, address string) Attrs {
	name := ""
	if vpc := c.VPCOf(instance); address != "" && vpc != nil && vpc.Attrs.Bool("enable_dns_hostnames") {
		name = PublicName(instance.Region, address)
	}
	return Attrs{"public_ip": address, "public_dns": name}
}

// PublicName is the host name that EC2 gives a public address.
func PublicName(region, address string) string {
	domain := region + ".compute"
	if region == DefaultRegion {
		domain = "compute-1"
	}
	return "ec2-" + strings.ReplaceAll(address, ".", "-") + "." + domain + ".amazonaws.com"
}

// VPCOf returns the VPC of an object that has a subnet_id, or nil.
func (c *Cloud) VPCOf(object *Object) *Object {
	subnet := c.Lookup("aws_subnet", object.Region, object.Attrs.String("subnet_id"))
	if subnet == nil {
		return nil
	}
	return c.Lookup("aws_vpc", object.Region, subnet.Attrs.String("vpc_id"))
}

// Associate moves an Elastic IP to an instance, in place of any public address that it had.
func (c *Cloud) Associate(address, instance *Object) error {
	if vpc := c.VPCOf(instance); vpc == nil || c.First("aws_internet_gateway", "vpc_id", vpc.ID) == nil {
		return Refuse("Gateway.NotAttached", "The VPC of instance %s is not attached to any internet gateway", instance.ID)
	}
	for _, held := range append(c.Where("aws_eip", "instance", instance.ID), address) {
		if err := c.Disassociate(held); err != nil {
			return err
		}
	}
	err := c.Update(address, Attrs{
		"instance": instance.ID, "association_id": c.NewID("eipassoc"), "network_interface": instance.Attrs["primary_network_interface_id"],
		"private_ip": instance.Attrs["private_ip"], "private_dns": instance.Attrs["private_dns"],
	})
	if err != nil {
		return err
	}
	return c.Update(instance, c.publicAddress(instance, address.Attrs.String("public_ip")))
}

// Disassociate takes an Elastic IP from its instance, which gets a new public address if it is
// running and was launched with one.
func (c *Cloud) Disassociate(address *Object) error {
	instance := c.Get("aws_instance", c.Current(address).Attrs.String("instance"))
	if instance == nil {
		return nil
	}
	err := c.Update(address, Attrs{"instance": "", "association_id": "", "network_interface": "", "private_ip": "", "private_dns": ""})
	if err != nil {
		return err
	}
	next := ""
	if instance.Attrs.String("instance_state") == Running && instance.Attrs.Bool("associate_public_ip_address") {
		next = c.NewPublicIP()
	}
	return c.Update(instance, c.publicAddress(instance, next))
}
