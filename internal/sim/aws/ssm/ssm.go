// Package ssm is Systems Manager running shell documents on instances, once by Run Command or as
// State Manager associations. It needs an agent, a role and a way out, but no open port and no key.
package ssm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const (
	// agentPatience is how long a new instance is given to register.
	agentPatience = 3 * time.Minute
	poll          = 5 * time.Second
)

// Manager is Systems Manager, for the length of one lab command.
type Manager struct {
	fleet *machine.Fleet
	// running holds the commands that have yet to end.
	running map[invocation]bool
}

// invocation is a command or an association on one instance.
type invocation struct{ id, instance string }

// New starts watching for associations, and for the instances that they target.
func New(fleet *machine.Fleet) *Manager {
	m := &Manager{fleet: fleet, running: map[invocation]bool{}}
	fleet.Cloud.Watch(m.watch)
	return m
}

func (m *Manager) watch(before, after *aws.Object) error {
	switch {
	case after == nil:
	case after.Type == "aws_ssm_association":
		return m.associate(after)
	case after.Type == "aws_ssm_document" && before != nil && before.Attrs.String("content") != after.Attrs.String("content"):
		m.followDocument(after)
	case after.Type == "aws_instance" && before != nil:
		for _, association := range m.fleet.Cloud.List("aws_ssm_association") {
			targets := association.Attrs.Blocks("targets")
			if _, done := m.outcome(invocation{association.ID, after.ID}); done || targeted(before, targets) || !targeted(after, targets) {
				continue
			}
			if script, err := m.associationScript(association); err == nil {
				m.start(association.ID, after, script)
			}
		}
	}
	return nil
}

// followDocument runs the associations that use a document's default or latest version, since it has a new one.
func (m *Manager) followDocument(document *aws.Object) {
	for _, association := range aws.In(document.Region, m.fleet.Cloud.Where("aws_ssm_association", "name", document.ID)) {
		if !strings.HasPrefix(association.Attrs.String("document_version"), "$") {
			continue
		}
		script, err := m.associationScript(association)
		if err != nil {
			continue // that fails the association, and not the document's update
		}
		for _, instance := range m.instances(association.Region, association.Attrs.Blocks("targets")) {
			m.start(association.ID, instance, script)
		}
	}
}

// targeted reports whether an instance is running and matches every target block.
func targeted(instance *aws.Object, targets []aws.Attrs) bool {
	tags := instance.Attrs.Map("tags_all")
	misses := func(target aws.Attrs) bool {
		values := target.Strings("values")
		if tag, ok := strings.CutPrefix(target.String("key"), "tag:"); ok {
			return !slices.Contains(values, tags.String(tag))
		}
		if target.String("key") == "tag-key" {
			return !slices.ContainsFunc(values, tags.Has)
		}
		return !slices.Contains(values, instance.ID) && !slices.Contains(values, "*")
	}
	return instance.Attrs.String("instance_state") == aws.Running && len(targets) > 0 && !slices.ContainsFunc(targets, misses)
}

func (m *Manager) instances(region string, targets []aws.Attrs) []*aws.Object {
	return slices.DeleteFunc(aws.In(region, m.fleet.Cloud.List("aws_instance")), func(instance *aws.Object) bool { return !targeted(instance, targets) })
}

func (m *Manager) associationScript(association *aws.Object) (string, error) {
	return m.script(association.Region, association.Attrs.String("name"), association.Attrs.Map("parameters"))
}

func (m *Manager) associate(association *aws.Object) error {
	clock := m.fleet.Sim
	if association.Attrs.String("schedule_expression") != "" {
		return clock.NotSimulated("a Systems Manager association with a schedule")
	}
	script, err := m.associationScript(association)
	if err != nil {
		return err
	}
	instances := m.instances(association.Region, association.Attrs.Blocks("targets"))
	for _, instance := range instances {
		m.start(association.ID, instance, script)
	}
	patience := time.Duration(association.Attrs.Int("wait_for_success_timeout_seconds")) * time.Second
	if patience == 0 {
		return nil
	}
	deadline := clock.Elapsed() + patience
	for _, instance := range instances {
		key := invocation{association.ID, instance.ID}
		for m.running[key] && clock.Elapsed() < deadline {
			clock.Sleep(poll)
		}
		// An instance that never registers is no target at all, so it cannot fail the association.
		switch session, ran := m.outcome(key); {
		case ran && session.Exit != 0:
			return fmt.Errorf("waiting for SSM Association (%s): unexpected state 'Failed', wanted target 'Success'. Output: %s", association.ID, session.Output)
		case m.running[key] && m.unmanaged(instance) == nil:
			return fmt.Errorf("waiting for SSM Association (%s): timeout while waiting for state to become 'Success'", association.ID)
		}
	}
	return nil
}

// unmanaged says why an instance is not registered with Systems Manager, or returns nil.
func (m *Manager) unmanaged(instance *aws.Object) error {
	inside := m.fleet.Machines[instance.ID]
	if inside == nil || !inside.On {
		return fmt.Errorf("%s is not running", instance.ID)
	}
	role := m.fleet.Cloud.Identify(map[string]string{aws.EnvInstance: instance.ID}).Role
	if role == "" {
		return fmt.Errorf("%s has no instance profile", instance.ID)
	}
	if allowed, err := m.fleet.Cloud.Allowed(role, "ssm:UpdateInstanceInformation", "*"); !allowed {
		return cmp.Or(err, fmt.Errorf("the role %s lacks the policy AmazonSSMManagedInstanceCore", role))
	}
	return m.fleet.Managed(inside)
}

// start runs a script on an instance, as soon as the instance is registered.
func (m *Manager) start(id string, instance *aws.Object, script string) {
	clock := m.fleet.Sim
	key := invocation{id, instance.ID}
	m.running[key] = true
	clock.Go(func() {
		defer delete(m.running, key)
		deadline := clock.Elapsed() + agentPatience
		for clock.Sleep(time.Second); m.unmanaged(instance) != nil; clock.Sleep(poll) {
			if clock.Elapsed() >= deadline {
				return
			}
		}
		g := m.fleet.Guest(m.fleet.Machines[instance.ID])
		var output strings.Builder
		p := g.Login(vfs.Root)
		p.Stdout = &output
		p.Stderr = &output
		exit := 126
		if file := "/var/lib/amazon/ssm/" + id + ".sh"; g.Disk.Put(file, script) == nil && g.Disk.Chmod(file, 0o700) == nil {
			exit = p.Run(file)
			_ = g.Disk.RemoveAll(file) // root can
		}
		m.fleet.RecordSession(machine.Session{Via: "ssm", ID: id, Instance: instance.ID, User: vfs.Root, Command: script, Exit: exit, Output: output.String()})
	})
}

// outcome returns the latest run of an invocation, if it has ended.
func (m *Manager) outcome(key invocation) (machine.Session, bool) {
	for _, session := range slices.Backward(m.fleet.Sessions) {
		if session.ID == key.id && session.Instance == key.instance {
			return session, !m.running[key]
		}
	}
	return machine.Session{}, false
}
