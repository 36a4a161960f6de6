//go:build unix

package folder

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root, as in a container over the learner's folder.
func keepOwner(file *os.File, old fs.FileInfo) {
	if inode, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(inode.Uid), int(inode.Gid)) // others may not give a file away, and then it is theirs
	}
}
