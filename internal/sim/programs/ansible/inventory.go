package ansible

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type variables = map[string]any

// host is one entry of the inventory, and how it has fared.
type host struct {
	name   string
	groups []string
	vars   variables

	ok, changed, failed, unreachable int
}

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
	text, err := p.ReadInput(source)
	if err != nil {
		p.Errorf("[WARNING]: Unable to parse %s as an inventory source: %s", source, vfs.Reason(err))
		return
	}
	var groups map[string]variables
	switch err := yaml.Unmarshal(text, &groups); {
	case err != nil:
		i.readINI(p, string(text))
	case groups["plugin"] != nil:
		p.NotSimulated("Ansible's inventory plugins")
	default:
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			i.readGroup([]string{name}, groups[name])
		}
	}
}

func (i *inventory) readGroup(lineage []string, group variables) {
	i.groupVars[lineage[len(lineage)-1]] = table(group["vars"])
	for _, name := range slices.Sorted(maps.Keys(table(group["hosts"]))) {
		i.add(name, lineage, table(table(group["hosts"])[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(table(group["children"]))) {
		i.readGroup(append(slices.Clone(lineage), name), table(table(group["children"])[name]))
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
			i.groupVars[group] = merged(i.groupVars[group], variables{strings.TrimSpace(name): strings.Trim(value, ` "'`)})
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

var pair = regexp.MustCompile(`(\w+)=("[^"]*"|'[^']*'|(?:\{\{.*?\}\}|\S)*)`)

// pairs reads key=value words.
func pairs(text string) variables {
	found := variables{}
	for _, match := range pair.FindAllStringSubmatch(text, -1) {
		found[match[1]] = strings.Trim(match[2], `"'`)
	}
	return found
}

func table(value any) variables {
	found, _ := value.(variables)
	return found
}

func merged(layers ...variables) variables {
	all := variables{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func texts(value any) []string {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = text(item)
	}
	return all
}

func truthy(value any) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text(value)))
}
