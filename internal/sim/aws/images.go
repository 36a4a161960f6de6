package aws

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"
	"time"
)

// OS is an image's family, which decides its login user and package manager.
type OS string

// The families of image.
const (
	Ubuntu      OS = "ubuntu"
	AmazonLinux OS = "amazon-linux"
	Windows     OS = "windows"
)

// Image is an AMI. Unlike a real one, it has the same id in every region.
type Image struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Owner is an account id. OwnerAlias is "amazon" for the images that AWS publishes or verifies.
	Owner      string `json:"owner"`
	OwnerAlias string `json:"owner_alias,omitempty"`
	OS         OS     `json:"os"`
	// Release is the system's version: "22.04", "2", "2023" or "2022".
	Release      string            `json:"release"`
	User         string            `json:"user"`
	Architecture string            `json:"architecture"`
	Created      time.Time         `json:"created"`
	Tags         map[string]string `json:"tags,omitempty"`
	// Baked is what an application image holds, in whatever form the machines that boot it need.
	Baked Attrs `json:"baked,omitempty"`
	// Parameter is the public SSM parameter that names the image, if one does.
	Parameter string `json:"parameter,omitempty"`
}

// RootDevice is the name of the image's root volume.
func (i *Image) RootDevice() string {
	if i.OS == AmazonLinux {
		return "/dev/xvda"
	}
	return "/dev/sda1"
}

// RootSize is the size of the image's root volume, in GiB.
func (i *Image) RootSize() int {
	if i.OS == Windows {
		return 30
	}
	return 8
}

func (i *Image) rootKind() string {
	if i.Release == "2023" || i.Release == "24.04" {
		return "gp3"
	}
	return "gp2"
}

// Images lists the catalogue, then the images added to it.
func (c *Cloud) Images() []Image { return slices.Concat(catalogue(), c.state.Images) }

// Image returns the image with that id, or nil.
func (c *Cloud) Image(id string) *Image {
	for _, images := range [][]Image{catalogue(), c.state.Images} {
		if at := slices.IndexFunc(images, func(image Image) bool { return image.ID == id }); at >= 0 {
			return &images[at]
		}
	}
	return nil
}

// AddImage adds an image of the lab's own account, or replaces the added one with the same id.
// Without an id it gets one that depends only on its name. Without a date it is the newest.
func (c *Cloud) AddImage(image Image) Image {
	if image.ID == "" {
		image.ID = stableID("ami", image.Name)
	}
	if image.Architecture == "" {
		image.Architecture = "x86_64"
	}
	if image.Created.IsZero() {
		image.Created = c.Sim.Now().Add(time.Duration(len(c.state.Images)) * time.Second)
	}
	image.Owner = Account
	image.OwnerAlias = ""
	image.Parameter = ""
	image.User = loginUsers[image.OS]
	others := slices.DeleteFunc(slices.Clone(c.state.Images), func(other Image) bool { return other.ID == image.ID })
	c.state.Images = append(others, image) //nolint:gocritic // others is a private copy
	c.state.Revision++
	return image
}

// stableID is an EC2 id that is the same in every lab.
func stableID(prefix, seed string) string {
	sum := sha256.Sum256([]byte(prefix + seed))
	return prefix + "-0" + hex.EncodeToString(sum[:8])
}

var loginUsers = map[OS]string{Ubuntu: "ubuntu", AmazonLinux: "ec2-user", Windows: "Administrator"}

var catalogue = sync.OnceValue(func() []Image {
	const (
		canonical, amazon, microsoft = "099720109477", "137112412989", "801119661308"

		ubuntuPath  = "/aws/service/canonical/ubuntu/server/"
		amazonPath  = "/aws/service/ami-amazon-linux-latest/"
		windowsPath = "/aws/service/ami-windows-latest/"
	)
	rows := []struct {
		id, owner                              string
		os                                     OS
		release, arch, date, name, parameterOf string
	}{
		{"ami-12c6146b", canonical, Ubuntu, "22.04", "x86_64", "20250516", "ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-amd64-server-20250516", ""},
		{"ami-1812c061", canonical, Ubuntu, "22.04", "x86_64", "20251015", "ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-amd64-server-20251015", ubuntuPath + "22.04/stable/current/amd64/hvm/ebs-gp2/ami-id"},
		{"", canonical, Ubuntu, "22.04", "arm64", "20251015", "ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-arm64-server-20251015", ubuntuPath + "22.04/stable/current/arm64/hvm/ebs-gp2/ami-id"},
		{"", canonical, Ubuntu, "20.04", "x86_64", "20250624", "ubuntu/images/hvm-ssd/ubuntu-focal-20.04-amd64-server-20250624", ubuntuPath + "20.04/stable/current/amd64/hvm/ebs-gp2/ami-id"},
		{"", canonical, Ubuntu, "24.04", "x86_64", "20251022", "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20251022", ubuntuPath + "24.04/stable/current/amd64/hvm/ebs-gp3/ami-id"},
		{"", canonical, Ubuntu, "24.04", "arm64", "20251021", "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-arm64-server-20251021", ubuntuPath + "24.04/stable/current/arm64/hvm/ebs-gp3/ami-id"},
		{"", amazon, AmazonLinux, "2", "x86_64", "20251110", "amzn2-ami-hvm-2.0.20251110.1-x86_64-gp2", amazonPath + "amzn2-ami-hvm-x86_64-gp2"},
		{"", amazon, AmazonLinux, "2", "x86_64", "20251109", "amzn2-ami-hvm-2.0.20251110.1-x86_64-ebs", amazonPath + "amzn2-ami-hvm-x86_64-ebs"},
		{"", amazon, AmazonLinux, "2", "x86_64", "20251111", "amzn2-ami-kernel-5.10-hvm-2.0.20251110.1-x86_64-gp2", amazonPath + "amzn2-ami-kernel-5.10-hvm-x86_64-gp2"},
		{"", amazon, AmazonLinux, "2023", "x86_64", "20251117", "al2023-ami-2023.9.20251117.1-kernel-6.1-x86_64", amazonPath + "al2023-ami-kernel-default-x86_64"},
		{"", amazon, AmazonLinux, "2023", "arm64", "20251116", "al2023-ami-2023.9.20251117.1-kernel-6.1-arm64", amazonPath + "al2023-ami-kernel-default-arm64"},
		{"", microsoft, Windows, "2019", "x86_64", "20251112", "Windows_Server-2019-English-Full-Base-2025.11.12", windowsPath + "Windows_Server-2019-English-Full-Base"},
		{"", microsoft, Windows, "2022", "x86_64", "20251113", "Windows_Server-2022-English-Full-Base-2025.11.12", windowsPath + "Windows_Server-2022-English-Full-Base"},
	}
	images := make([]Image, len(rows))
	for i, row := range rows {
		created, _ := time.Parse("20060102", row.date)
		if row.id == "" {
			row.id = stableID("ami", row.name)
		}
		images[i] = Image{
			ID: row.id, Name: row.name, Owner: row.owner, OwnerAlias: "amazon", OS: row.os, Release: row.release,
			User: loginUsers[row.os], Architecture: row.arch, Created: created, Parameter: row.parameterOf,
		}
	}
	return images
})
