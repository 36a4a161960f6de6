package install

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// eachBuild chooses a version of each provider from one method, and visits its build for each platform.
func (p *Providers) eachBuild(required []Requirement, locked Lock, from Method, wanted []string, visit func(Requirement, Package) error) hcl.Diagnostics {
	if len(wanted) == 0 {
		wanted = []string{Platform}
	}
	for _, platform := range wanted {
		if strings.Count(platform, "_") != 1 {
			return hcl.Diagnostics{failure("Invalid target platform", "%q is not of the form os_arch, as in %s.", platform, Platform)}
		}
		if !slices.Contains(platforms, platform) {
			return hcl.Diagnostics{p.notSimulated("providers for the platform %s (the lab has %s)", platform, strings.Join(platforms, ", "))}
		}
	}
	quiet := *p
	quiet.Log = func(string, ...any) {}
	for _, need := range required {
		chosen, diag := quiet.choose(need, locked, []Method{from})
		if diag != nil {
			return hcl.Diagnostics{diag}
		}
		for _, platform := range wanted {
			pkg := Package{need.Source, chosen.version, platform}
			if from.Kind != FilesystemMirror {
				p.download(pkg)
			}
			if err := visit(need, pkg); err != nil {
				return hcl.Diagnostics{failure("Cannot download provider release", "%s for %s: %s.", pkg, platform, err)}
			}
		}
	}
	return nil
}

// Hash is `terraform providers lock`: it adds each platform's checksums to lock, and installs nothing.
func (p *Providers) Hash(required []Requirement, lock Lock, from Method, platforms []string) hcl.Diagnostics {
	return p.eachBuild(required, lock, from, platforms, func(need Requirement, pkg Package) error {
		selection := lock.keeping(need, pkg.Version).with(pkg.contentHash())
		switch root := vfs.Abs(p.Dir, from.Location); {
		case from.Kind == Direct:
			selection = selection.with(pkg.signedHashes()...)
		case from.Kind == FilesystemMirror && !p.Files.Exists(pkg.archive(root)) && !pkg.present(p.Files, root):
			return errors.New("the mirror has no package for this platform")
		}
		p.Log("Obtained %s checksums for %s", addr.ShortSource(pkg.Source), pkg.Platform)
		lock[need.Source] = selection
		return nil
	})
}

// Mirror is `terraform providers mirror`: it downloads archives into dir, with the indexes that a network mirror serves.
func (p *Providers) Mirror(required []Requirement, lock Lock, dir string, platforms []string) hcl.Diagnostics {
	return p.eachBuild(required, lock, Method{Kind: Direct}, platforms, func(_ Requirement, pkg Package) error {
		p.Log("Mirroring %s for %s...", pkg, pkg.Platform)
		folder := path.Join(dir, pkg.Source)
		return errors.Join(
			p.Files.Put(pkg.archive(dir), string(pkg.content())),
			p.index(path.Join(folder, "index.json"), "versions", pkg.Version, struct{}{}),
			p.index(path.Join(folder, pkg.Version+".json"), "archives", pkg.Platform,
				map[string]any{"url": path.Base(pkg.archive(dir)), "hashes": []string{pkg.contentHash()}}),
		)
	})
}

// index adds an entry to one of a mirror's JSON files.
func (p *Providers) index(name, section, key string, entry any) error {
	var content map[string]map[string]any
	if old, _ := p.Files.ReadFile(name); json.Unmarshal(old, &content) != nil || content[section] == nil {
		content = map[string]map[string]any{section: {}}
	}
	content[section][key] = entry
	text, err := json.MarshalIndent(content, "", "  ")
	return errors.Join(err, p.Files.WriteFile(name, text, 0o644))
}
