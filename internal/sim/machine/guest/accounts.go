package guest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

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

// The fields of /etc/passwd and /etc/group that are read.
const (
	passwdUID    = 2
	passwdGID    = 3
	passwdHome   = 5
	passwdFields = 7
	groupMembers = 3
)

// entry returns the fields of a line of /etc/passwd or /etc/group. Those that a damaged line lacks are empty.
func (s *System) entry(file, name string) []string {
	for line := range strings.Lines(s.Read(file)) {
		if strings.HasPrefix(line, name+":") {
			fields := make([]string, passwdFields)
			copy(fields, strings.Split(strings.TrimSpace(line), ":"))
			return fields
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
		return fields[passwdHome]
	}
	return "/"
}

// AddGroup makes a group, unless it exists.
func (s *System) AddGroup(name string) {
	if s.hasGroup(name) {
		return
	}
	id := 996 + strings.Count(s.Read("/etc/group"), "\n")
	s.Append("/etc/group", fmt.Sprintf("%s:x:%d:\n", name, id))
}

// Join adds a user to a group, and makes the group if need be.
func (s *System) Join(user, group string) {
	s.AddGroup(group)
	fields := s.entry("/etc/group", group)
	if fields == nil || slices.Contains(s.Groups(user), group) {
		return
	}
	// The newline in front keeps the replacement to the start of a line.
	head := "\n" + strings.Join(fields[:groupMembers], ":") + ":"
	before := fields[groupMembers]
	after := strings.TrimPrefix(before+","+user, ",")
	text := strings.Replace("\n"+s.Read("/etc/group"), head+before, head+after, 1)
	s.put("/etc/group", strings.TrimPrefix(text, "\n"))
}

// Groups lists a user's groups, their own first.
func (s *System) Groups(user string) []string {
	groups := []string{user}
	for line := range strings.Lines(s.Read("/etc/group")) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) > groupMembers && slices.Contains(strings.Split(fields[groupMembers], ","), user) {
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
	sudoers := s.Read("/etc/sudoers")
	for _, file := range s.readAll("/etc/sudoers.d") {
		sudoers += "\n" + file.content
	}
	for line := range strings.Lines(sudoers) {
		who, rule, _ := strings.Cut(strings.TrimSpace(line), " ")
		group, isGroup := strings.CutPrefix(who, "%")
		applies := who == user || isGroup && slices.Contains(s.Groups(user), group)
		if applies && strings.Contains(rule, "NOPASSWD") {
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
