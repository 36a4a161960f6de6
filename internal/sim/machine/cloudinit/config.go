package cloudinit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

type document = map[string]any

func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func texts(value any) []string {
	var all []string
	for _, item := range list(value) {
		all = append(all, text(item))
	}
	return all
}

func truthy(value any) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text(value)))
}

// modelledKeys are acted on, or change nothing that the lab can show.
var modelledKeys = []string{
	"bootcmd", "runcmd", "write_files", "users", "groups", "packages", "package_update", "package_upgrade",
	"ssh_authorized_keys", "final_message", "cloud_final_modules", "merge_how", "merge_type", "hostname",
	"fqdn", "preserve_hostname", "manage_etc_hosts", "timezone", "locale", "package_reboot_if_required",
	"repo_update", "repo_upgrade", "apt_update", "apt_upgrade", "output", "disable_root",
}

// unmodelledKeys are real. cloud-init only warns of any other.
var unmodelledKeys = []string{
	"ansible", "apt", "apt_sources", "bootstrap", "ca_certs", "ca-certs", "chef", "chpasswd",
	"cloud_config_modules", "cloud_init_modules", "device_aliases", "disk_setup", "fs_setup", "growpart",
	"keyboard", "mounts", "ntp", "password", "phone_home", "power_state", "puppet", "resolv_conf", "rsyslog",
	"salt_minion", "snap", "ssh", "ssh_import_id", "ssh_keys", "ssh_pwauth", "swap", "system_info", "user",
	"yum_repos",
}

func parse(source string) (document, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil || root.IsZero() {
		return nil, err
	}
	keepLastKeys(&root)
	var found document
	err := root.Decode(&found)
	return found, err
}

// keepLastKeys lets the last of a repeated key win, as cloud-init's YAML reader does.
func keepLastKeys(node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		var kept []*yaml.Node
		places := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			if at, repeated := places[pair[0].Value]; repeated {
				copy(kept[at:], pair)
				continue
			}
			places[pair[0].Value] = len(kept)
			kept = append(kept, pair...)
		}
		node.Content = kept
	}
	for _, child := range node.Content {
		keepLastKeys(child)
	}
}

// Check lists what is wrong with a #cloud-config file, as `cloud-init schema` does.
func Check(source string) []string {
	if kindOf(source) != cloudConfig {
		return []string{`the file needs to begin with "#cloud-config"`}
	}
	config, err := parse(source)
	if err != nil {
		return []string{"the file is not valid YAML: " + err.Error()}
	}
	var problems []string
	for _, key := range slices.Sorted(maps.Keys(config)) {
		_, isList := config[key].([]any)
		switch {
		case !slices.Contains(modelledKeys, key) && !slices.Contains(unmodelledKeys, key):
			problems = append(problems, fmt.Sprintf("additional properties are not allowed (%q was unexpected)", key))
		case !isList && slices.Contains([]string{"bootcmd", "runcmd", "write_files", "packages"}, key):
			problems = append(problems, key+" is not a list")
		}
	}
	return problems
}
