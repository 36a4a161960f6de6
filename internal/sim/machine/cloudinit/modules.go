package cloudinit

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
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

const (
	// modelled keys are acted on, or change nothing that the lab can show.
	modelled = " bootcmd runcmd write_files users groups packages package_update package_upgrade ssh_authorized_keys " +
		"final_message cloud_final_modules merge_how merge_type hostname fqdn preserve_hostname manage_etc_hosts timezone locale " +
		"package_reboot_if_required repo_update repo_upgrade apt_update apt_upgrade output disable_root "
	// unmodelled keys are real. cloud-init only warns of any other.
	unmodelled = " ansible apt apt_sources bootstrap ca_certs ca-certs chef chpasswd cloud_config_modules cloud_init_modules " +
		"device_aliases disk_setup fs_setup growpart keyboard mounts ntp password phone_home power_state puppet " +
		"resolv_conf rsyslog salt_minion snap ssh ssh_import_id ssh_keys ssh_pwauth swap system_info user yum_repos "
)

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
		case !strings.Contains(modelled+unmodelled, " "+key+" "):
			problems = append(problems, fmt.Sprintf("additional properties are not allowed (%q was unexpected)", key))
		case !isList && slices.Contains([]string{"bootcmd", "runcmd", "write_files", "packages"}, key):
			problems = append(problems, key+" is not a list")
		}
	}
	return problems
}

func (b *Boot) ran(module string) { b.Report.Modules = append(b.Report.Modules, module) }

// shellify makes a list of commands into one /bin/sh script, with no set -e.
func (b *Boot) shellify(key string) (script string, ok bool) {
	if b.config[key] == nil {
		return "", false
	}
	entries, isList := b.config[key].([]any)
	if !isList {
		b.fail("Failed to shellify %s: it is not a list.", key)
		return "", false
	}
	script = "#!/bin/sh\n"
	for _, entry := range entries {
		switch entry := entry.(type) {
		case nil:
		case string:
			script += entry + "\n"
		case []any:
			for _, word := range texts(entry) {
				script += "'" + strings.ReplaceAll(word, "'", `'\''`) + "' "
			}
			script += "\n"
		default:
			b.fail("Failed to shellify %s: YAML read the entry %v as something other than text. Quote it.", key, entry)
			return "", false
		}
	}
	b.ran(key)
	return script, true
}

func (b *Boot) commands(key string) {
	if script, ok := b.shellify(key); ok {
		b.script(key, script)
	}
}

func (b *Boot) writeFiles(deferred bool) {
	module := map[bool]string{false: "write_files", true: "write_files_deferred"}[deferred]
	for _, entry := range list(b.config["write_files"]) {
		file, _ := entry.(document)
		if truthy(file["defer"]) != deferred {
			continue
		}
		if !slices.Contains(b.Report.Modules, module) {
			b.ran(module)
		}
		if err := b.writeFile(file); err != nil {
			b.fail("Running module %s failed: %v.", module, err)
			return
		}
	}
}

func (b *Boot) writeFile(file document) error {
	if text(file["path"]) == "" {
		return errors.New("an entry has no path")
	}
	if file["source"] != nil {
		b.Guest.Host.Sim.NotSimulated("the source of a write_files entry")
	}
	name := vfs.Abs("/", text(file["path"]))
	disk := b.Guest.Disk
	data, err := decode(text(file["content"]), text(file["encoding"]))
	if err != nil {
		return fmt.Errorf("%s cannot be decoded: %w", name, err)
	}
	if truthy(file["append"]) {
		data = append([]byte(b.Guest.Read(name)), data...)
	}
	mode, isNumber := file["permissions"].(int)
	if !isNumber {
		parsed, err := strconv.ParseUint(strings.TrimPrefix(text(file["permissions"]), "0o"), 8, 12)
		mode = int(parsed)
		if err != nil {
			mode = 0o644
		}
	}
	if err := cmp.Or(disk.Put(name, string(data)), disk.Chmod(name, fs.FileMode(mode))); err != nil {
		return err
	}
	owner, _, _ := strings.Cut(cmp.Or(text(file["owner"]), vfs.Root), ":")
	if !b.Guest.HasUser(owner) {
		return fmt.Errorf("the owner of %s, %s, does not exist yet; an entry with defer: true waits for users and packages", name, owner)
	}
	return disk.Chown(name, owner)
}

func decode(content, encoding string) (data []byte, err error) {
	data = []byte(content)
	if strings.Contains(encoding, "b64") || strings.Contains(encoding, "base64") {
		data, err = base64.StdEncoding.DecodeString(strings.Join(strings.Fields(content), ""))
	}
	if err == nil && strings.HasPrefix(encoding, "gz") {
		return unzip(data)
	}
	return data, err
}

func (b *Boot) users() {
	g := b.Guest
	for _, group := range list(b.config["groups"]) {
		if name, ok := group.(string); ok {
			g.AddGroup(name)
		}
	}
	// A list of users that leaves out "default" also leaves the image's user without the key pair.
	_, listed := b.config["users"]
	keepsDefault := !listed
	for _, entry := range list(b.config["users"]) {
		user, isMap := entry.(document)
		if !isMap {
			user = document{"name": entry}
		}
		if text(user["name"]) == "default" {
			keepsDefault = true
		} else if text(user["name"]) != "" {
			b.addUser(user)
		}
	}
	if listed {
		b.ran("users")
	}
	for _, key := range append(texts(b.config["ssh_authorized_keys"]), b.Key) {
		if keepsDefault && key != "" {
			g.Authorize(g.Family.LoginUser(), key)
		}
	}
}

func (b *Boot) addUser(user document) {
	name := text(user["name"])
	b.Guest.AddUser(guest.Account{
		Name: name, Home: text(user["homedir"]), Shell: text(user["shell"]), System: truthy(user["system"]),
		Groups:   strings.Fields(strings.ReplaceAll(strings.Join(texts(user["groups"]), " "), ",", " ")),
		MakeHome: !truthy(user["system"]) && !truthy(user["no_create_home"]),
	})
	for _, rule := range texts(user["sudo"]) {
		b.Guest.GrantSudo(name, rule)
	}
	for _, key := range append(texts(user["ssh_authorized_keys"]), texts(user["ssh-authorized-keys"])...) {
		b.Guest.Authorize(name, key)
	}
}

func (b *Boot) packages() {
	var names []string
	for _, entry := range list(b.config["packages"]) {
		names = append(names, texts(entry)[:min(1, len(list(entry)))]...) // a pair is a name and a version
	}
	upgrade := truthy(b.config["package_upgrade"])
	if len(names) == 0 && !upgrade && !truthy(b.config["package_update"]) {
		return
	}
	b.ran("packages")
	manager := b.Guest.PackageManager()
	p := b.process()
	if b.Guest.Family == guest.Ubuntu {
		p.Run(manager, "update")
	}
	if upgrade {
		p.Run(manager, "-y", "upgrade")
	}
	if p.Run(append([]string{manager, "-y", "install"}, names...)...) != 0 {
		b.fail("Failed to install packages: %s.", strings.Join(names, ", "))
	}
}
