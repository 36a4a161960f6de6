package command

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

const cloudBackend = "cloud"

// backendChoice is a backend and its arguments, as init records them. The zero value is the implied local backend.
type backendChoice struct {
	Type   string         `json:"type"`
	Config map[string]any `json:"config"`
	// Hash is that of the block as written, without -backend-config, so that an edit is noticed.
	Hash uint32 `json:"hash"`

	at *hcl.Range
}

type backendFile struct {
	Version          int            `json:"version"`
	TerraformVersion string         `json:"terraform_version"`
	Backend          *backendChoice `json:"backend,omitempty"`
}

func (r *run) backendFile() string { return path.Join(r.dataDir(), "terraform.tfstate") }

// initializedBackend is what the last init chose.
func (r *run) initializedBackend() backendChoice {
	var file backendFile
	if data, err := r.Files.ReadFile(r.backendFile()); err != nil || json.Unmarshal(data, &file) != nil || file.Backend == nil {
		return backendChoice{}
	}
	maps.DeleteFunc(file.Backend.Config, func(_ string, value any) bool { return value == nil })
	return *file.Backend
}

func (r *run) saveBackend(choice backendChoice) bool {
	file := backendFile{Version: 3, TerraformVersion: state.TerraformVersion}
	if choice.Type != "" {
		file.Backend = &choice
	}
	return r.write(r.backendFile(), []byte(jsonText(file, "  ")))
}

func jsonText(document any, indent string) string {
	var text strings.Builder
	render.JSON(&text, document, indent)
	return text.String()
}

// declaredBackend reads the backend or cloud block.
func (r *run) declaredBackend(cfg *config.Config) (backendChoice, bool) {
	block := cfg.Root.Backend
	if block == nil {
		return backendChoice{}, true
	}
	values, diags := constantBody(block.Body)
	hash := crc32.ChecksumIEEE([]byte(block.Type + jsonText(values, "")))
	return backendChoice{Type: block.Type, Config: values, Hash: hash, at: &block.Range}, r.report(diags)
}

// constantBody reads a block that has no schema and may refer to nothing.
func constantBody(body hcl.Body) (map[string]any, hcl.Diagnostics) {
	values := map[string]any{}
	attributes, diags := body.JustAttributes()
	if native, ok := body.(*hclsyntax.Body); ok {
		diags = nil
		for _, block := range native.Blocks {
			inner, more := constantBody(block.Body)
			values[block.Type] = inner
			diags = append(diags, more...)
		}
	}
	for _, name := range sortedKeys(attributes) {
		value, more := attributes[name].Expr.Value(nil)
		diags = append(diags, more...)
		if !value.IsNull() {
			values[name] = render.ValueJSON(value)
		}
	}
	return values, diags
}

// currentBackend is the backend that init chose, provided that the configuration still asks for it.
func (r *run) currentBackend(cfg *config.Config) (backendChoice, bool) {
	if r.Backend != nil {
		return backendChoice{}, true
	}
	declared, ok := r.declaredBackend(cfg)
	chosen := r.initializedBackend()
	reason := "The backend block has changed."
	switch {
	case !ok:
		return chosen, false
	case declared.Type == chosen.Type && declared.Hash == chosen.Hash:
		chosen.at = declared.at
		return chosen, true
	case declared.Type == cloudBackend:
		r.fail(`HCP Terraform or Terraform Enterprise initialization required: please run "terraform init"`,
			"The cloud block is new or has changed. Nothing has been done to the state.")
		return chosen, false
	case chosen.Type == "":
		reason = `Initial configuration of the requested backend "` + declared.Type + `".`
	case declared.Type == "":
		reason = `Unsetting the previously set backend "` + chosen.Type + `".`
	}
	r.fail(`Backend initialization required, please run "terraform init"`,
		"Reason: %s\n\nOnly init may change where the state is kept. Give it -migrate-state to copy an existing state, "+
			"or -reconfigure to leave that behind.", reason)
	return chosen, false
}

// openBackend connects to a backend. It is nil after an error.
func (r *run) openBackend(choice backendChoice, workspace string) Backend {
	if r.Backend != nil {
		return r.Backend
	}
	backend, diags := r.connect(choice, workspace)
	if !r.report(diags) {
		return nil
	}
	r.record.Backend = cmp.Or(choice.Type, "local")
	return backend
}

func (r *run) connect(choice backendChoice, workspace string) (Backend, hcl.Diagnostics) {
	settings := BackendSettings{
		Type: cmp.Or(choice.Type, "local"), Values: choice.Config, Range: choice.at, Workspace: workspace,
		Init: r.record.Command == "init", Env: r.Env, Token: r.settings.Token,
	}
	settings.Env.Color = r.human.Style == render.Colored
	open := r.Backends[settings.Type]
	real := []string{"azurerm", cloudBackend, "consul", "cos", "gcs", "http", "kubernetes", "local", "oci", "oss", "pg", "remote", "s3"}
	switch {
	case settings.Type == "local":
		open = openLocal
	case !slices.Contains(real, settings.Type):
		return nil, config.Errorf(settings.Place(), "Unsupported backend type",
			"There is no backend type named %q.%s", settings.Type, lang.Suggest(settings.Type, slices.Values(real)))
	case open == nil:
		return nil, config.NotSimulated(settings.Place(), "the %s backend", settings.Type)
	case settings.Type == cloudBackend:
		if diags := r.completeCloud(&settings); diags.HasErrors() {
			return nil, diags
		}
	}
	return open(settings)
}

// completeCloud fills in what a cloud block leaves to the environment.
func (r *run) completeCloud(s *BackendSettings) hcl.Diagnostics {
	if r.settings.Unsimulated != "" {
		return config.NotSimulated(hcl.Range{}, "%s", r.settings.Unsimulated)
	}
	written, _ := s.Values["workspaces"].(map[string]any)
	workspaces := BackendSettings{Values: map[string]any{}, Range: s.Range}
	maps.Copy(workspaces.Values, written)
	if diags := append(s.Allow("hostname", "organization", "token", "workspaces"), workspaces.Allow("name", "project", "tags")...); diags.HasErrors() {
		return diags
	}
	host := cmp.Or(s.Text("hostname"), r.Vars["TF_CLOUD_HOSTNAME"], "app.terraform.io")
	organization := cmp.Or(s.Text("organization"), r.Vars["TF_CLOUD_ORGANIZATION"])
	token := cmp.Or(s.Text("token"), s.Token(host))
	name := workspaces.Text("name")
	chosen := r.Vars["TF_WORKSPACE"]
	tagged := written["tags"] != nil
	switch {
	case organization == "":
		return config.Errorf(s.Place(), "Invalid or missing required argument", `Set "organization" in the cloud block, or TF_CLOUD_ORGANIZATION.`)
	case name != "" && tagged || name == "" && chosen == "" && !tagged:
		return config.Errorf(s.Place(), "Invalid workspaces configuration", `The workspaces block needs either "name" or "tags", unless TF_WORKSPACE names the workspace.`)
	case name != "" && chosen != "" && name != chosen:
		return config.Errorf(s.Place(), "Invalid workspaces configuration", "The cloud block names the workspace %q, but TF_WORKSPACE says %q.", name, chosen)
	case token == "":
		return config.Errorf(hcl.Range{}, "Required token could not be found", "There is no token for %s. Set TF_TOKEN_%s, or add a credentials block to the CLI configuration.",
			host, strings.NewReplacer("-", "__", ".", "_").Replace(host))
	case !tagged:
		workspaces.Values["name"] = cmp.Or(name, chosen)
	}
	if project := cmp.Or(workspaces.Text("project"), r.Vars["TF_CLOUD_PROJECT"]); project != "" {
		workspaces.Values["project"] = project
	}
	s.Values = map[string]any{"hostname": host, "organization": organization, "token": token, "workspaces": workspaces.Values}
	return nil
}
