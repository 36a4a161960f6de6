package hcp

import (
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

// NewID draws an id such as "ws-CH5in3chf8RJjrVd".
func (s *Service) NewID(prefix string) string {
	return prefix + "-" + s.sim.Text("123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", 16)
}

// All lists the settings of a type, oldest first.
func (s *Service) All(typeName string) []attrs.Map {
	var found []attrs.Map
	for _, object := range s.state.Objects {
		if object.Type == typeName {
			found = append(found, object.Attrs)
		}
	}
	return found
}

// Where keeps those of All whose attribute has a value.
func (s *Service) Where(typeName, attribute, value string) []attrs.Map {
	return slices.DeleteFunc(s.All(typeName), func(object attrs.Map) bool { return object.String(attribute) != value })
}

// Get returns a setting, or nil.
func (s *Service) Get(typeName, id string) attrs.Map {
	return s.first(typeName, "id", id)
}

func (s *Service) first(typeName, attribute, value string) attrs.Map {
	if found := s.Where(typeName, attribute, value); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Named finds a setting by its name in an organization, or returns nil.
func (s *Service) Named(typeName, organization, name string) attrs.Map {
	for _, object := range s.Where(typeName, "name", name) {
		if object.String("organization") == organization {
			return object
		}
	}
	return nil
}

// Put stores a setting, over any with the same type and id.
func (s *Service) Put(typeName string, values attrs.Map) {
	object := Object{Type: typeName, Attrs: maps.Clone(values)}
	id := values.String("id")
	before := s.workspace(id)
	at := slices.IndexFunc(s.state.Objects, func(old Object) bool { return old.Type == typeName && old.Attrs.String("id") == id })
	if at >= 0 {
		s.state.Objects[at] = object
	} else {
		s.state.Objects = append(s.state.Objects, object)
	}
	if after := s.workspace(id); after.Repository != before.Repository || after.Branch != before.Branch {
		s.ingest(after)
	}
}

// idAttributes hold a setting's own id, or that of one without which it cannot exist.
var idAttributes = []string{"id", "workspace_id", "sourceable_id", "task_id", "variable_set_id"}

// Remove deletes a setting and those that refer to it. A workspace's runs are discarded.
func (s *Service) Remove(id string) {
	s.state.Objects = slices.DeleteFunc(s.state.Objects, func(object Object) bool {
		return slices.ContainsFunc(idAttributes, func(name string) bool { return object.Attrs.String(name) == id })
	})
	for _, r := range s.state.Runs {
		if r.WorkspaceID == id && !r.ended() {
			s.stop(r, Discarded)
		}
	}
}
