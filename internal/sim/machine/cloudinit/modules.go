package cloudinit

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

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
				script += shell.Quote(word) + " "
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

func (b *Boot) writeFiles(deferred bool) {
	module := "write_files"
	if deferred {
		module = "write_files_deferred"
	}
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
	putErr := disk.Put(name, string(data))
	chmodErr := disk.Chmod(name, fileMode(file["permissions"]))
	if err := cmp.Or(putErr, chmodErr); err != nil {
		return err
	}
	owner, _, _ := strings.Cut(cmp.Or(text(file["owner"]), vfs.Root), ":")
	if !b.Guest.HasUser(owner) {
		return fmt.Errorf("the owner of %s, %s, does not exist yet; an entry with defer: true waits for users and packages", name, owner)
	}
	return disk.Chown(name, owner)
}

// fileMode reads permissions, which YAML gives as a number or as text in octal.
func fileMode(permissions any) fs.FileMode {
	if number, isNumber := permissions.(int); isNumber {
		return fs.FileMode(number)
	}
	parsed, err := strconv.ParseUint(strings.TrimPrefix(text(permissions), "0o"), 8, 12)
	if err != nil {
		return 0o644
	}
	return fs.FileMode(parsed)
}

func decode(content, encoding string) (data []byte, err error) {
	data = []byte(content)
	if strings.Contains(encoding, "b64") || strings.Contains(encoding, "base64") {
		unwrapped := strings.Join(strings.Fields(content), "")
		data, err = base64.StdEncoding.DecodeString(unwrapped)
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
	groups := strings.Join(texts(user["groups"]), " ") // a list, or text with commas
	b.Guest.AddUser(guest.Account{
		Name:     name,
		Home:     text(user["homedir"]),
		Shell:    text(user["shell"]),
		System:   truthy(user["system"]),
		Groups:   strings.Fields(strings.ReplaceAll(groups, ",", " ")),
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
		if words := texts(entry); len(words) > 0 { // a pair is a name and a version
			names = append(names, words[0])
		}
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
	install := append([]string{manager, "-y", "install"}, names...)
	if exit := p.Run(install...); exit != 0 {
		b.fail("Failed to install packages: %s.", strings.Join(names, ", "))
	}
}
