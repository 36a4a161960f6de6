package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
)

const cliConfiguration = `disable_checkpoint = true
provider_installation {
  filesystem_mirror { path = %q }
}
`

// setup installs whatever is missing from home.
func setup(home string) error {
	in := func(name string) string { return filepath.Join(home, name) }
	create := func(name string, packages ...string) *exec.Cmd {
		return attached("micromamba", append([]string{"create", "-y", "-q", "-p", in(name), "-c", "conda-forge"}, packages...)...)
	}
	// The same provider builds serve both tools, under each one's registry name.
	link := func(registry string) *exec.Cmd {
		return attached("cp", "-al", in("tools/plugins/"+terraformRegistry), in("mirror/"+registry))
	}
	if err := os.MkdirAll(in("mirror"), 0o755); err != nil {
		return err
	}
	for _, step := range []struct {
		makes string
		cmd   *exec.Cmd
	}{
		{"tools/bin/terraform", create("tools", "terraform=1.15.5", "opentofu=1.11.5",
			"terraform-provider-aws=6.46.0", "terraform-provider-null=3.3.0", "terraform-provider-cloudinit=2.4.0",
			"terraform-provider-random=3.9.0", "terraform-provider-local=2.9.0")},
		{"moto/bin/moto_server", create("moto", "moto=5.1.22", "flask", "flask-cors")},
		{"mirror/" + terraformRegistry, link(terraformRegistry)},
		{"mirror/" + openTofuRegistry, link(openTofuRegistry)},
	} {
		if _, err := os.Stat(in(step.makes)); err == nil {
			continue
		}
		if err := step.cmd.Run(); err != nil {
			return fmt.Errorf("making %s: %w", step.makes, err)
		}
	}
	fmt.Println(home)
	return os.WriteFile(in("cli.tfrc"), fmt.Appendf(nil, cliConfiguration, in("mirror")), 0o644)
}
