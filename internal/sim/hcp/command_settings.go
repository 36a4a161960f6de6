package hcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

func (o *order) configure() error {
	old := o.Get(WorkspaceType, o.named().id)
	values := old.With(attrs.Map{"name": o.operand(0), "organization": cmp.Or(o.Value("organization"), old.String("organization"), "acme")})
	for _, pair := range o.Values("set") {
		key, text, err := cutPair(pair)
		switch key {
		case "auto_apply", "auto_apply_run_trigger", "allow_destroy_plan", "speculative_enabled", "queue_all_runs", "file_triggers_enabled":
			values[key], err = strconv.ParseBool(text)
			if err != nil {
				err = fmt.Errorf("%s must be true or false", key)
			}
		case "working_directory", "execution_mode":
			values[key] = text
		case "trigger_patterns", "trigger_prefixes", "tag_names":
			values.Set(key, strings.FieldsFunc(text, func(r rune) bool { return r == ',' }))
		case "vcs_repo.identifier", "vcs_repo.branch", "vcs_repo.tags_regex":
			values["vcs_repo"] = []any{map[string]any(values.Block("vcs_repo").With(attrs.Map{strings.TrimPrefix(key, "vcs_repo."): text}))}
		default:
			err = fmt.Errorf("%q is not a setting that the lab has", key)
		}
		if err != nil {
			return err
		}
	}
	if old == nil {
		o.createWorkspace(values)
	} else {
		o.Put(WorkspaceType, values)
	}
	return nil
}

func (o *order) setVariable(w workspace) error {
	key, text, err := cutPair(o.operand(1))
	if err != nil {
		return err
	}
	values := attrs.Map{"id": o.NewID("var"), "workspace_id": w.id, "key": key, "value": text, "category": "terraform", "hcl": o.Has("hcl")}
	if o.Has("env") {
		values["category"] = "env"
	}
	for _, old := range o.Where("tfe_variable", "workspace_id", w.id) {
		if old.String("key") == key && old.String("category") == values.String("category") {
			values = old.With(values.Pick("value", "hcl"))
		}
	}
	o.Put("tfe_variable", values)
	return nil
}

// shareCredentials makes a global variable set, as an organization's owner would.
func (o *order) shareCredentials() error {
	set := o.NewID("varset")
	o.Put("tfe_variable_set", attrs.Map{"id": set, "name": "aws", "global": true})
	for _, pair := range [][2]string{{"AWS_ACCESS_KEY_ID", "AKIAIOSFODNN7EXAMPLE"}, {"AWS_SECRET_ACCESS_KEY", o.sim.Hex(40)}, {"AWS_REGION", aws.DefaultRegion}} {
		o.Put("tfe_variable", attrs.Map{"id": o.NewID("var"), "variable_set_id": set, "category": "env", "key": pair[0], "value": pair[1]})
	}
	return nil
}

func (o *order) addToken() error {
	token := Token{Value: o.operand(0), Kind: cmp.Or(o.Value("kind"), "team"), PlanOnly: o.Has("plan-only")}
	if token.Value == "" || !slices.Contains([]string{"user", "team", "organization"}, token.Kind) {
		return errors.New("a token needs a value, and --kind is user, team or organization")
	}
	o.state.Tokens = append(o.state.Tokens, token)
	return nil
}

func (o *order) addHost() error {
	o.state.Hosts = append(o.state.Hosts, o.operand(0))
	o.register(o.operand(0))
	return nil
}

func (o *order) logIn() error {
	token := o.Value("token")
	if token == "" {
		token = o.sim.Hex(14) + ".atlasv1." + o.sim.Hex(32)
		if len(o.state.Tokens) > 0 {
			o.state.Tokens = append(o.state.Tokens, Token{Value: token, Kind: "user"})
		}
	}
	name := path.Join(o.p.Env["HOME"], ".terraform.d/credentials.tfrc.json")
	var file attrs.Map
	if old, err := o.p.Files().ReadFile(name); err == nil && json.Unmarshal(old, &file) != nil {
		return fmt.Errorf("%s is not valid JSON", name)
	}
	credentials := file.Map("credentials").With(attrs.Map{cmp.Or(o.operand(0), DefaultHost): map[string]any{"token": token}})
	text, err := json.MarshalIndent(file.With(attrs.Map{"credentials": credentials}), "", "  ")
	if err != nil {
		return err
	}
	return o.p.Files().Put(name, string(text)+"\n")
}

func (o *order) addTaskService() error {
	service := taskService{URL: o.operand(0), Answer: o.operand(1), Judge: o.operand(2), Message: o.Value("message")}
	if !slices.Contains([]string{"pass", "fail", "timeout", "judge"}, service.Answer) || (service.Answer == "judge") != (service.Judge != "") {
		return errors.New("the answer is pass, fail, timeout, or judge followed by a script")
	}
	o.state.TaskServices = append(o.state.TaskServices, service)
	return nil
}
