package ansible

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// host is one entry of the inventory, and how it has fared.
type host struct {
	name   string
	groups []string
	vars   variables

	ok, changed, failed, unreachable int
}

func (h *host) answersTo(name string) bool { return name == h.name || slices.Contains(h.groups, name) }

type inventory struct {
	hosts     []*host
	groupVars map[string]variables
}

func (i *inventory) add(name string, groups []string, vars variables) {
	at := slices.IndexFunc(i.hosts, func(h *host) bool { return h.name == name })
	if at < 0 {
		at = len(i.hosts)
		i.hosts = append(i.hosts, &host{name: name, groups: []string{"all"}, vars: variables{}})
	}
	i.hosts[at].groups = append(i.hosts[at].groups, groups...)
	maps.Copy(i.hosts[at].vars, vars)
}

// read adds a list of hosts with commas, or a file in INI, YAML or JSON.
func (i *inventory) read(p *shell.Process, source string) {
	if strings.Contains(source, ",") {
		for name := range strings.FieldsSeq(strings.ReplaceAll(source, ",", " ")) {
			i.add(name, nil, nil)
		}
		return
	}
	content, err := p.ReadInput(source)
	if err != nil {
		p.Errorf("[WARNING]: Unable to parse %s as an inventory source: %s", source, vfs.Reason(err))
		return
	}
	var groups map[string]variables
	err = yaml.Unmarshal(content, &groups)
	switch {
	case err != nil:
		i.readINI(p, string(content))
	case groups["plugin"] != nil:
		p.NotSimulated("Ansible's inventory plugins")
	default:
		for _, name := range sortedKeys(groups) {
			i.readGroup([]string{name}, groups[name])
		}
	}
}

// readGroup adds a group of a YAML inventory. lineage names the groups that it is in, and then itself.
func (i *inventory) readGroup(lineage []string, group variables) {
	i.groupVars[lineage[len(lineage)-1]] = mapping(group["vars"])
	hosts := mapping(group["hosts"])
	for _, name := range sortedKeys(hosts) {
		i.add(name, lineage, mapping(hosts[name]))
	}
	children := mapping(group["children"])
	for _, name := range sortedKeys(children) {
		i.readGroup(append(slices.Clone(lineage), name), mapping(children[name]))
	}
}

func (i *inventory) readINI(p *shell.Process, text string) {
	group := "ungrouped"
	kind := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[':
			group, kind, _ = strings.Cut(strings.Trim(line, "[]"), ":")
		case kind == "vars":
			name, value, _ := strings.Cut(line, "=")
			setting := variables{strings.TrimSpace(name): strings.Trim(value, ` "'`)}
			i.groupVars[group] = merged(i.groupVars[group], setting)
		case kind != "" || strings.HasPrefix(line, "plugin:"):
			p.NotSimulated("the inventory line %q", line)
		default:
			i.add(strings.Fields(line)[0], []string{group}, pairs(line))
		}
	}
}

// variablesOf lays a host's own variables over those of its groups.
func (i *inventory) variablesOf(h *host) variables {
	all := variables{"inventory_hostname": h.name}
	for _, group := range h.groups {
		maps.Copy(all, i.groupVars[group])
	}
	return merged(all, h.vars)
}

// matching lists the hosts that a pattern names, themselves or by a group.
func (i *inventory) matching(pattern string) []*host {
	names := strings.FieldsFunc(pattern, func(char rune) bool { return char == ',' || char == ':' })
	return slices.DeleteFunc(slices.Clone(i.hosts), func(h *host) bool {
		return !slices.ContainsFunc(names, h.answersTo)
	})
}
