package machine

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// View is the machines as checks and pictures read them. No list or map in it is null.
type View struct {
	// Instances are those that are running or stopped, oldest first.
	Instances []InstanceView `json:"instances"`
	// At holds the newest of Instances for each Terraform address.
	At         map[string]InstanceView `json:"at"`
	Terminated []InstanceView          `json:"terminated"`
	Volumes    []VolumeView            `json:"volumes"`
	Records
}

// InstanceView is one machine.
type InstanceView struct {
	ID      string `json:"id"`
	Address string `json:"address"`
	// Name is the Name tag.
	Name  string `json:"name"`
	State string `json:"state"`
	Image string `json:"image"`
	OS    string `json:"os"`
	// Version is that of the image's application, if it has one.
	Version   string `json:"version"`
	PublicIP  string `json:"public_ip"`
	PrivateIP string `json:"private_ip"`
	// Files holds, by path, the files that a stock system lacks or has otherwise.
	Files    map[string]FileView `json:"files"`
	Packages []string            `json:"packages"`
	Users    []string            `json:"users"`
	// Services gives "active", "inactive" or "failed". Enabled lists those that start at boot.
	Services map[string]string `json:"services"`
	Enabled  []string          `json:"enabled"`
	Ports    []int             `json:"ports"`
	// Mounts gives the volume id for each mount point, and Containers the image of each running container.
	Mounts     map[string]string `json:"mounts"`
	Containers map[string]string `json:"containers"`
	// Status and Page are the answer to GET / on port 80, asked from inside: 0 and "" if nothing listens.
	Status int    `json:"status"`
	Page   string `json:"page"`
	Boots  []Boot `json:"boots"`
	// BootLog is /var/log/cloud-init-output.log.
	BootLog string `json:"boot_log"`
}

// FileView is one file.
type FileView struct {
	Content string `json:"content"`
	Owner   string `json:"owner"`
	// Mode is in octal, as in "0644".
	Mode string `json:"mode"`
}

// VolumeView is a volume that has been attached at some time.
type VolumeView struct {
	ID         string `json:"id"`
	Address    string `json:"address"`
	Filesystem string `json:"filesystem"`
	// Formats counts how often mkfs ran on it.
	Formats int `json:"formats"`
	// Instance and MountPoint are "" unless it is mounted.
	Instance   string `json:"instance"`
	MountPoint string `json:"mount_point"`
	// Files holds its files by their path from its top, as in "/orders.db".
	Files map[string]FileView `json:"files"`
}

// View describes every machine.
func (f *Fleet) View() View {
	view := View{
		Instances:  []InstanceView{},
		At:         map[string]InstanceView{},
		Terminated: listOf(f.Terminated),
		Volumes:    []VolumeView{},
		Records: Records{
			Provisioners: listOf(f.Provisioners),
			Requests:     listOf(f.Requests),
			Sessions:     listOf(f.Sessions),
			Databases:    tableOf(f.Databases),
			Vaults:       tableOf(f.Vaults),
		},
	}
	for _, instance := range f.Cloud.List("aws_instance") {
		if m := f.Machines[instance.ID]; m != nil {
			described := f.describe(m, instance)
			view.Instances = append(view.Instances, described)
			if instance.Address != "" {
				view.At[instance.Address] = described
			}
		}
	}
	for _, object := range f.Cloud.List("aws_ebs_volume") {
		if volume := f.Volumes[object.ID]; volume != nil {
			view.Volumes = append(view.Volumes, f.describeVolume(object, volume))
		}
	}
	return view
}

func listOf[T any](items []T) []T { return append([]T{}, items...) }

func tableOf[V any](items map[string]V) map[string]V {
	table := map[string]V{}
	maps.Copy(table, items)
	return table
}

func (f *Fleet) describe(m *Machine, instance *aws.Object) InstanceView {
	system := m.System
	stock := guest.Stock(system.Family, system.Release)
	attrs := instance.Attrs
	view := InstanceView{
		ID:         m.ID,
		Address:    instance.Address,
		Name:       nameTag(instance),
		State:      attrs.String("instance_state"),
		Image:      attrs.String("ami"),
		OS:         string(system.Family),
		PublicIP:   attrs.String("public_ip"),
		PrivateIP:  attrs.String("private_ip"),
		Files:      changedFiles(system.Disk, "/", stock.Disk),
		Users:      listOf(system.Users()),
		Packages:   listOf(slices.Sorted(maps.Keys(system.Packages))),
		Ports:      listOf(slices.Sorted(maps.Keys(system.Listeners))),
		Services:   map[string]string{},
		Enabled:    []string{},
		Mounts:     tableOf(system.Mounts),
		Containers: map[string]string{},
		BootLog:    strings.ToValidUTF8(system.Read(cloudinit.Log), "?"),
	}
	if system.App != nil {
		view.Version = system.App.Version
	}
	for _, name := range slices.Sorted(maps.Keys(system.Services)) {
		view.Services[name] = system.Services[name].Status()
		if system.Services[name].Enabled {
			view.Enabled = append(view.Enabled, name)
		}
	}
	for name, container := range system.Containers {
		if container.Running {
			view.Containers[name] = container.Image
		}
	}
	answer, _ := system.Serve(80, httpmsg.Request{Method: http.MethodGet, Host: "localhost", Path: "/"})
	view.Status = answer.Status
	view.Page = Excerpt(answer.Body)
	for _, boot := range m.Boots {
		view.Boots = append(view.Boots, *boot)
	}
	return view
}

// changedFiles lists the files below dir that stock lacks or has otherwise, apart from cloud-init's own.
func changedFiles(disk *vfs.FS, dir string, stock *vfs.FS) map[string]FileView {
	files := map[string]FileView{}
	_ = disk.Walk(dir, func(name string, info vfs.Info) error { // a missing folder has no files
		if !info.Mode().IsRegular() || strings.HasPrefix(name, "/var/lib/cloud/instance/") || name == cloudinit.Log {
			return nil
		}
		data, _ := disk.ReadFile(name)
		if original, err := stock.ReadFile(name); err != nil || !slices.Equal(original, data) {
			fromTop := strings.TrimPrefix(name, strings.TrimSuffix(dir, "/"))
			files[fromTop] = describeFile(info, data)
		}
		return nil
	})
	return files
}

const maxViewedFile = 64 << 10

func describeFile(info vfs.Info, data []byte) FileView {
	shown := data[:min(len(data), maxViewedFile)]
	return FileView{
		Content: strings.ToValidUTF8(string(shown), "?"),
		Owner:   info.Owner,
		Mode:    fmt.Sprintf("%04o", info.Mode().Perm()),
	}
}

func (f *Fleet) describeVolume(object *aws.Object, volume *guest.Volume) VolumeView {
	view := VolumeView{ID: object.ID, Address: object.Address, Filesystem: volume.Filesystem, Formats: volume.Formats}
	disk := cmp.Or(volume.Files, vfs.New())
	if attachment := f.Cloud.First("aws_volume_attachment", "volume_id", object.ID); attachment != nil {
		if m := f.Machines[attachment.Attrs.String("instance_id")]; m != nil && m.System.MountPoint(object.ID) != "" {
			view.Instance = m.ID
			view.MountPoint = m.System.MountPoint(object.ID)
			disk = m.System.Disk
		}
	}
	view.Files = changedFiles(disk, cmp.Or(view.MountPoint, "/"), vfs.New())
	return view
}
