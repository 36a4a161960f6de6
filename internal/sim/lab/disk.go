package lab

import (
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var freshDisk = sync.OnceValue(func() *vfs.FS {
	disk := vfs.New()
	for _, err := range []error{
		disk.Mkdir("/tmp", 0o777), disk.MkdirAll(Home, 0o755), disk.Chown(Home, User), disk.As(User).Mkdir(Work, 0o755),
		disk.Mkdir("/registry", 0o777),
	} {
		if err != nil {
			panic(err) // an empty disk refuses none of these
		}
	}
	return disk
})
