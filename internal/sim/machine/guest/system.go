// Package guest is the operating system of a simulated instance: its disk, users, packages and
// services, and the commands that manage them. It knows nothing of the cloud around it.
package guest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Family is a kind of operating system.
type Family string

// The families that have a model.
const (
	Ubuntu  Family = "ubuntu"
	Amazon  Family = "amazon"
	Windows Family = "windows"
)

// LoginUser is the account that receives the instance's key pair.
func (f Family) LoginUser() string {
	switch f {
	case Amazon:
		return "ec2-user"
	case Windows:
		return "Administrator"
	}
	return "ubuntu"
}

// System is everything that a computer remembers. The values in its maps are never changed in place.
type System struct {
	Family   Family          `json:"family"`
	Release  string          `json:"release"`
	Disk     *vfs.FS         `json:"disk"`
	Packages map[string]bool `json:"packages"`
	// Indexed says that apt has fetched its package lists, or that Amazon Linux 2 has its nginx extra.
	Indexed   bool               `json:"indexed,omitempty"`
	Services  map[string]Service `json:"services"`
	Listeners map[int]Listener   `json:"listeners"`
	// Mounts maps a folder to the id of the volume that is mounted on it.
	Mounts     map[string]string    `json:"mounts"`
	Containers map[string]Container `json:"containers"`
	// App is the application that the image was built with, if any.
	App   *App  `json:"app,omitempty"`
	WinRM WinRM `json:"winrm,omitzero"`
}

// WinRM is how a Windows system can be managed from afar.
type WinRM struct {
	Password string `json:"password,omitempty"`
	// HTTPS says that there is a listener with a self-signed certificate.
	HTTPS       bool `json:"https,omitempty"`
	Basic       bool `json:"basic,omitempty"`
	Unencrypted bool `json:"unencrypted,omitempty"`
	// HTTPOpen and HTTPSOpen say that the Windows firewall lets the port in.
	HTTPOpen  bool `json:"http_open,omitempty"`
	HTTPSOpen bool `json:"https_open,omitempty"`
}

var stock sync.Map

// Stock returns a fresh installation that has never been started. It is shared: Clone it before any change.
func Stock(family Family, release string) *System {
	key := string(family) + release
	found, ok := stock.Load(key)
	if !ok {
		found, _ = stock.LoadOrStore(key, install(family, release))
	}
	system, _ := found.(*System)
	return system
}

func (s *System) codename() string {
	return map[string]string{"20.04": "focal", "22.04": "jammy", "24.04": "noble"}[s.Release]
}

// Clone returns a system that changes apart from this one.
func (s *System) Clone() *System {
	twin := *s
	twin.Disk = s.Disk.Clone()
	twin.Packages = maps.Clone(s.Packages)
	twin.Services = maps.Clone(s.Services)
	twin.Listeners = maps.Clone(s.Listeners)
	twin.Mounts = maps.Clone(s.Mounts)
	twin.Containers = maps.Clone(s.Containers)
	return &twin
}

func install(family Family, release string) *System {
	s := &System{
		Family: family, Release: release, Disk: vfs.New(), Packages: map[string]bool{}, Services: map[string]Service{},
		Listeners: map[int]Listener{}, Mounts: map[string]string{}, Containers: map[string]Container{},
	}
	if family == Windows {
		s.folder("/Windows/Temp", vfs.Root, 0o777)
		s.folder("/Users/Administrator", vfs.Root, 0o755)
		return s
	}
	for dir := range strings.FieldsSeq("/dev /etc/cron.d /etc/profile.d /etc/sudoers.d /etc/systemd/system /lib/systemd/system /mnt /opt /run /srv /usr/lib/systemd/system /usr/local/bin /var/lib /var/log") {
		s.folder(dir, vfs.Root, 0o755)
	}
	s.folder("/tmp", vfs.Root, 0o777)
	s.folder("/var/tmp", vfs.Root, 0o777)
	s.folder("/root", vfs.Root, 0o700)
	s.put("/etc/passwd", "root:x:0:0::/root:/bin/bash\n")
	s.put("/etc/group", "root:x:0:\nadm:x:4:\nusers:x:100:\n"+s.adminGroup()+":x:27:\n")
	s.put("/etc/fstab", "")
	s.Services["ssh"] = Service{Enabled: true}
	s.Services["amazon-ssm-agent"] = Service{Enabled: true}
	s.put("/etc/os-release", fmt.Sprintf("NAME=\"Amazon Linux\"\nID=\"amzn\"\nVERSION_ID=%q\n", release))
	if family == Ubuntu {
		s.put("/etc/os-release", fmt.Sprintf("NAME=\"Ubuntu\"\nID=ubuntu\nID_LIKE=debian\nVERSION_ID=%q\nVERSION_CODENAME=%s\n", release, s.codename()))
		s.AddUser(Account{Name: "www-data", Home: "/var/www", System: true})
	}
	s.AddUser(Account{Name: family.LoginUser(), MakeHome: true, Groups: []string{s.adminGroup()}})
	s.GrantSudo(family.LoginUser(), "ALL=(ALL) NOPASSWD:ALL")
	for name := range strings.FieldsSeq(preinstalled[family]) {
		s.unpack(name)
	}
	return s
}

func (s *System) adminGroup() string {
	if s.Family == Amazon {
		return "wheel"
	}
	return "sudo"
}

// The system's own writes below fail only on a disk that a script has filled or wrecked. The
// script's next step then reports the damage, as it would on a real machine.

func (s *System) put(name, content string) { _ = s.Disk.Put(name, content) }

func (s *System) folder(name, owner string, mode fs.FileMode) {
	_ = s.Disk.MkdirAll(name, 0o755)
	_ = s.Disk.Chmod(name, mode)
	_ = s.Disk.Chown(name, owner)
}

// Append adds to a file as root.
func (s *System) Append(name, text string) {
	_ = s.Disk.MkdirAll(path.Dir(name), 0o755)
	_ = s.Disk.AppendFile(name, []byte(text))
}

// Read returns a file's content as root, or "" if there is none.
func (s *System) Read(name string) string {
	data, _ := s.Disk.ReadFile(name)
	return string(data)
}

// readAll returns the content of each file in a folder, by name.
func (s *System) readAll(dir string) (names, contents []string) {
	entries, _ := s.Disk.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
		contents = append(contents, s.Read(dir+"/"+entry.Name()))
	}
	return names, contents
}

// Account describes a user to add.
type Account struct {
	Name, Home, Shell string
	Groups            []string
	System, MakeHome  bool
}

// AddUser makes an account with a group of its own, unless it exists.
func (s *System) AddUser(account Account) {
	if s.HasUser(account.Name) {
		return
	}
	id := 999 + len(s.Users())
	if account.System {
		id -= 900
	}
	if account.Home == "" {
		account.Home = shell.Home(account.Name)
	}
	if account.Shell == "" {
		account.Shell = "/bin/bash"
	}
	s.Append("/etc/passwd", fmt.Sprintf("%s:x:%d:%d::%s:%s\n", account.Name, id, id, account.Home, account.Shell))
	s.AddGroup(account.Name)
	for _, group := range account.Groups {
		s.Join(account.Name, group)
	}
	if account.MakeHome {
		s.folder(account.Home, account.Name, 0o750)
	}
}

// entry returns the fields of a line of /etc/passwd or /etc/group.
func (s *System) entry(file, name string) []string {
	for line := range strings.Lines(s.Read(file)) {
		if strings.HasPrefix(line, name+":") {
			return append(strings.Split(strings.TrimSpace(line), ":"), make([]string, 6)...)[:7]
		}
	}
	return nil
}

// HasUser reports whether the account exists.
func (s *System) HasUser(name string) bool { return s.entry("/etc/passwd", name) != nil }

func (s *System) hasGroup(name string) bool { return s.entry("/etc/group", name) != nil }

// Users lists the accounts in the order in which they were made.
func (s *System) Users() []string {
	var names []string
	for line := range strings.Lines(s.Read("/etc/passwd")) {
		name, _, _ := strings.Cut(line, ":")
		names = append(names, name)
	}
	return names
}

// Home is the home folder of an account.
func (s *System) Home(user string) string {
	if fields := s.entry("/etc/passwd", user); fields != nil {
		return fields[5]
	}
	return "/"
}

// AddGroup makes a group, unless it exists.
func (s *System) AddGroup(name string) {
	if !s.hasGroup(name) {
		s.Append("/etc/group", fmt.Sprintf("%s:x:%d:\n", name, 996+strings.Count(s.Read("/etc/group"), "\n")))
	}
}

// Join adds a user to a group, and makes the group if need be.
func (s *System) Join(user, group string) {
	s.AddGroup(group)
	fields := s.entry("/etc/group", group)
	if fields == nil || slices.Contains(s.Groups(user), group) {
		return
	}
	head := "\n" + strings.Join(fields[:3], ":") + ":"
	members := strings.TrimPrefix(fields[3]+","+user, ",")
	s.put("/etc/group", strings.Replace("\n"+s.Read("/etc/group"), head+fields[3], head+members, 1)[1:])
}

// Groups lists a user's groups, their own first.
func (s *System) Groups(user string) []string {
	groups := []string{user}
	for line := range strings.Lines(s.Read("/etc/group")) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) > 3 && slices.Contains(strings.Split(fields[3], ","), user) {
			groups = append(groups, fields[0])
		}
	}
	return groups
}

// GrantSudo adds a sudoers rule for user.
func (s *System) GrantSudo(user, rule string) {
	s.Append("/etc/sudoers.d/90-cloud-init-users", user+" "+rule+"\n")
}

// maySudo reports whether user can become root with no password. No account has one.
func (s *System) maySudo(user string) bool {
	if user == vfs.Root {
		return true
	}
	_, files := s.readAll("/etc/sudoers.d")
	for line := range strings.Lines(strings.Join(append(files, s.Read("/etc/sudoers")), "\n")) {
		who, rule, _ := strings.Cut(strings.TrimSpace(line), " ")
		group, isGroup := strings.CutPrefix(who, "%")
		if strings.Contains(rule, "NOPASSWD") && (who == user || isGroup && slices.Contains(s.Groups(user), group)) {
			return true
		}
	}
	return false
}

// Authorize lets the holder of a key log in as user.
func (s *System) Authorize(user, publicKey string) {
	dir := s.Home(user) + "/.ssh"
	s.folder(dir, user, 0o700)
	s.Append(dir+"/authorized_keys", strings.TrimSpace(publicKey)+"\n")
	_ = s.Disk.Chown(dir+"/authorized_keys", user)
}

// AuthorizedKeys returns the text of user's authorized_keys.
func (s *System) AuthorizedKeys(user string) string {
	return s.Read(s.Home(user) + "/.ssh/authorized_keys")
}
