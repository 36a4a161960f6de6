// Package guest is the operating system of a simulated instance: its disk, users, packages and
// services, and the commands that manage them. It knows nothing of the cloud around it.
package guest

import (
	"io/fs"
	"maps"
	"path"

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
	Family   Family
	Release  string
	Disk     *vfs.FS
	Packages map[string]bool
	// Indexed says that apt has fetched its package lists, or that Amazon Linux 2 has its nginx extra.
	Indexed   bool
	Services  map[string]Service
	Listeners map[int]Listener
	// Mounts maps a folder to the id of the volume that is mounted on it.
	Mounts     map[string]string
	Containers map[string]Container
	// App is the application that the image was built with, if any.
	App   *App
	WinRM WinRM
}

// WinRM is how a Windows system can be managed from afar.
type WinRM struct {
	Password string
	// HTTPS says that there is a listener with a self-signed certificate.
	HTTPS       bool
	Basic       bool
	Unencrypted bool
	// HTTPOpen and HTTPSOpen say that the Windows firewall lets the port in.
	HTTPOpen  bool
	HTTPSOpen bool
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

type textFile struct{ name, content string }

// readAll returns the files of a folder, in order of name.
func (s *System) readAll(dir string) []textFile {
	entries, _ := s.Disk.ReadDir(dir)
	var files []textFile
	for _, entry := range entries {
		files = append(files, textFile{name: entry.Name(), content: s.Read(dir + "/" + entry.Name())})
	}
	return files
}
