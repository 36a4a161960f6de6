package install

import (
	"net/url"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/registry"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// canonical expands the short forms of a source, as Terraform records it.
func canonical(source string) string {
	origin, _ := splitSubfolder(source)
	switch {
	case strings.HasPrefix(source, ".") || strings.Contains(source, "::"):
		return source
	case strings.HasPrefix(source, "github.com/"):
		return "git::https://" + source
	case strings.HasPrefix(source, "git@"):
		return "git::" + source
	case strings.Count(origin, "/") == 2 && !strings.ContainsAny(origin, ".:?"):
		return addr.Registry + "/" + source
	}
	return source
}

// splitSubfolder takes the //folder part out of a source.
func splitSubfolder(source string) (origin, subfolder string) {
	address, query, hasQuery := strings.Cut(source, "?")
	scheme := 0
	if at := strings.Index(address, "://"); at >= 0 {
		scheme = at + len("://")
	}
	rest, subfolder, _ := strings.Cut(address[scheme:], "//")
	origin = address[:scheme] + rest
	if hasQuery {
		origin += "?" + query
	}
	return origin, confined(subfolder)
}

// confined cleans a path so that it cannot lead out of the folder that it is joined to.
func confined(name string) string { return strings.TrimPrefix(path.Clean("/"+name), "/") }

// isRegistryAddress reports whether origin has the form HOST/NAMESPACE/NAME/SYSTEM.
func isRegistryAddress(origin string) bool {
	return strings.Count(origin, "/") == 3 && !strings.ContainsAny(origin, ":?") && !strings.HasPrefix(origin, "/")
}

// locate finds the folder below /registry that a source stands for.
func (m *Modules) locate(origin string, call *config.ModuleCall) (dir, version string, diags hcl.Diagnostics) {
	if isRegistryAddress(origin) {
		return m.locateRelease(origin, call)
	}
	if call.Version.Text != "" {
		return "", "", config.Errorf(call.SourceRange, "Invalid registry module source address",
			"Only a registry module takes the version argument. For a Git source, pin a tag or commit with ?ref=.")
	}
	repository, isGit := strings.CutPrefix(origin, "git::")
	if !isGit {
		return "", "", unknownModule(call)
	}
	dir, diags = m.locateRef(repository, call)
	return dir, "", diags
}

func unknownModule(call *config.ModuleCall) hcl.Diagnostics {
	return config.NotSimulated(call.SourceRange, "the remote module %q", call.Source)
}

func (m *Modules) locateRelease(origin string, call *config.ModuleCall) (dir, version string, diags hcl.Diagnostics) {
	dir = path.Join(registry.Dir, "modules", confined(origin))
	if !m.Registry.IsDir(dir) {
		return "", "", unknownModule(call)
	}
	if m.Offline && strings.HasPrefix(origin, addr.Registry+"/") {
		return "", "", config.Errorf(call.Range, "Error accessing remote module registry",
			"Module %q: %s.", call.Name, unreachable(origin))
	}
	releases := m.folders(dir)
	version = requirementOf(call).newest(releases)
	if version == "" {
		return "", "", config.Errorf(call.Range, "Unresolvable module version constraint",
			"No version of %q matches %q. The registry has: %s.", origin, call.Version.Text, strings.Join(releases, ", "))
	}
	return path.Join(dir, version), version, nil
}

func requirementOf(call *config.ModuleCall) Requirement {
	return Requirement{Constraints: call.Version.Versions}
}

func (m *Modules) locateRef(repository string, call *config.ModuleCall) (string, hcl.Diagnostics) {
	dir, ref := gitFolder(repository)
	if !m.Registry.IsDir(dir) {
		return "", unknownModule(call)
	}
	if !m.Registry.IsDir(path.Join(dir, ref)) {
		return "", config.Errorf(call.Range, "Failed to download module",
			"The repository has no branch, tag or commit %q. It has: %s.", ref, strings.Join(m.folders(dir), ", "))
	}
	return path.Join(dir, ref), nil
}

// gitFolder maps a repository's URL, in any of Git's spellings, to its folder and the ref asked for.
func gitFolder(repository string) (dir, ref string) {
	address, rawQuery, _ := strings.Cut(repository, "?")
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if _, rest, hasUser := strings.Cut(address, "@"); hasUser {
		address = rest
	}
	address = strings.Replace(address, ":", "/", 1)
	query, _ := url.ParseQuery(rawQuery) // what is malformed names no ref
	ref = confined(query.Get("ref"))
	if ref == "" {
		ref = "main"
	}
	return path.Join(registry.Dir, "git", confined(strings.TrimSuffix(address, ".git"))), ref
}

func (m *Modules) folders(dir string) []string {
	entries, _ := m.Registry.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
