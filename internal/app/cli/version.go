package cli

import (
	"runtime"
	"runtime/debug"
)

// release is set by the linker: -X github.com/tfdojo/tfdojo/internal/app/cli.release=v1.2.3.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

type versionCmd struct{}

func (versionCmd) Run(a *app) error {
	a.printf("tfdojo %s %s/%s\n", version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
