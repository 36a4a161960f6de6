package shell

import (
	"strconv"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// lockKey is a file of one disk. Computers that share a disk share its locks.
type lockKey struct {
	disk *vfs.FS
	name string
}

// openedFile is a file behind a descriptor. A lock on it lasts until its owner closes it.
type openedFile struct {
	name   string
	owner  *interpreter
	unlock func()
}

func (f *openedFile) release() {
	if f.unlock != nil {
		f.unlock()
		f.unlock = nil
	}
}

// flock locks a file while a command runs, or locks an open descriptor.
func flock(p *Process) int {
	options, ok := p.ParseLeadingOptions(
		Flag("x", "e", "exclusive"),
		Flag("n", "nb", "nonblock"),
		Flag("u", "unlock"),
		Valued("w", "wait", "timeout"),
	)
	switch {
	case !ok:
		return 2
	case len(options.Operands) == 0:
		return p.Fail("not enough arguments")
	case len(options.Operands) == 1:
		return flockDescriptor(p, options)
	}
	name := p.Abs(options.Operands[0])
	command := options.Operands[1:]
	if command[0] == "-c" || command[0] == "--command" {
		command = append([]string{"sh", "-c"}, command[1:]...)
	}
	if !p.Files().Exists(name) {
		if err := p.Files().WriteFile(name, nil, p.newFileMode()); err != nil {
			return p.Fail("cannot open lock file %s: %s", options.Operands[0], vfs.Reason(err))
		}
	}
	unlock, ok := p.Sim().Lock(lockKey{p.Host.Files, name}, lockTimeout(options))
	if !ok {
		return 1
	}
	defer unlock()
	return p.Run(command...)
}

func flockDescriptor(p *Process, options Options) int {
	fd, err := strconv.Atoi(options.Operands[0])
	if err != nil {
		return p.Fail("bad file descriptor: '%s'", options.Operands[0])
	}
	if p.descriptors == nil || fd < 0 || fd >= len(p.descriptors) || p.descriptors[fd].file == nil {
		return p.NotSimulated("flock on a descriptor that this script did not open")
	}
	file := p.descriptors[fd].file
	if options.Has("u") {
		file.release()
		return 0
	}
	if file.unlock != nil {
		return 0
	}
	unlock, locked := p.Sim().Lock(lockKey{p.Host.Files, file.name}, lockTimeout(options))
	file.unlock = unlock
	return statusOf(locked)
}

func lockTimeout(options Options) time.Duration {
	if !options.Has("n") && !options.Has("w") {
		return sim.Forever
	}
	seconds, _ := strconv.ParseFloat(options.Value("w"), 64)
	const longest = 1e9 // much more would overflow a Duration
	seconds = min(max(seconds, 0), longest)
	return time.Duration(seconds * float64(time.Second))
}
