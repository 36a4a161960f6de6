package tfe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func resources() map[string]*kind {
	stage := model.OneOf("pre_plan post_plan pre_apply post_apply")
	attachment := stored("wstask", model.Rules{
		Replace: "workspace_id task_id", Conflicts: []string{"stage stages"},
		Checks: map[string]model.Check{"enforcement_level": model.OneOf("advisory mandatory"), "stage": stage, "stages": stage},
	}, unique("workspace_id", "task_id"))
	attachment.Plan = planStages
	attachment.Import = importNotSimulated
	types := map[string]*kind{
		hcp.WorkspaceType:        workspace(),
		"tfe_workspace_settings": workspaceSettings(),
		"tfe_project":            stored("prj", model.Rules{Replace: "organization"}, nil),
		"tfe_variable": stored("var", model.Rules{
			Replace: "category workspace_id variable_set_id", Defaults: attrs.Map{"value": "", "description": "", "hcl": false, "sensitive": false},
			ExactlyOne: []string{"workspace_id variable_set_id"}, Conflicts: []string{"value value_wo"},
			Checks: map[string]model.Check{"category": model.OneOf("terraform env")},
		}, unique("workspace_id", "variable_set_id", "category", "key")),
		"tfe_variable_set":           stored("varset", model.Rules{SDK: true, Replace: "organization", Defaults: attrs.Map{"global": false, "priority": false}}, nil),
		"tfe_workspace_variable_set": stored("wsvarset", model.Rules{SDK: true, Replace: "*"}, nil),
		"tfe_organization_run_task": stored("task", model.Rules{
			Replace: "organization", Defaults: attrs.Map{"category": "task", "enabled": true, "description": "", "hmac_key": ""},
			Conflicts: []string{"hmac_key hmac_key_wo"},
			Checks:    map[string]model.Check{"url": model.Matches(`^https?://\S+$`, "be an HTTP or HTTPS address")},
		}, nil),
		"tfe_workspace_run_task": attachment,
		"tfe_run_trigger":        stored("rt", model.Rules{SDK: true, Replace: "*"}, checkRunTrigger),
	}
	types["tfe_workspace_variable_set"].Import = importNotSimulated
	alsoPlan(types["tfe_variable"], planReadableValue)
	for name, arguments := range unmodelled {
		alsoPlan(types[name], func(o *op) error { return refuseUnmodelled(o, arguments) })
	}
	return types
}

// unmodelled lists the arguments whose effect would show in the lab, and is not modelled.
var unmodelled = map[string]string{
	hcp.WorkspaceType:        "agent_pool_id auto_destroy_at auto_destroy_activity_duration hyok_enabled ssh_key_id",
	"tfe_workspace_settings": "agent_pool_id effective_tags",
	"tfe_project":            "auto_destroy_activity_duration tags",
	"tfe_variable":           "value_wo",
	"tfe_variable_set":       "parent_project_id",
}

func refuseUnmodelled(o *op, arguments string) error {
	for name := range strings.FieldsSeq(arguments) {
		if !attrs.IsZero(o.Config[name]) {
			return model.NotSimulated("the %s of a %s", name, o.Type)
		}
	}
	if o.Config["execution_mode"] == "agent" {
		return model.NotSimulated("HCP Terraform agents")
	}
	return nil
}

// alsoPlan adds a step to what a type does when it plans.
func alsoPlan(resource *kind, next func(*op) error) {
	first := resource.Plan
	resource.Plan = func(o *op) error {
		if err := first(o); err != nil {
			return err
		}
		return next(o)
	}
}

func importNotSimulated(o *op, _ string) error { return model.NotSimulated("importing a %s", o.Type) }

func planReadableValue(o *op) error {
	switch {
	case !o.Values.Known("sensitive"):
		o.Forget("readable_value")
	case o.Values.Bool("sensitive"):
		o.Values["readable_value"] = nil
	default:
		o.Values["readable_value"] = o.Values["value"]
	}
	return nil
}

// planStages keeps the older argument and the newer one in step.
func planStages(o *op) error {
	switch {
	case !o.Config.Known("stage") || !o.Config.Known("stages"):
		o.Forget("stage", "stages")
	case o.Config.Has("stages"):
		o.Values["stage"] = o.Config.Strings("stages")[0]
	default:
		stage := cmp.Or(o.Config.String("stage"), "post_plan")
		o.Values["stage"], o.Values["stages"] = stage, []any{stage}
	}
	return nil
}

// unique refuses a second object that is the same in all the named attributes.
func unique(names ...string) func(*op) error {
	return func(o *op) error {
		for _, other := range o.Client.All(o.Type) {
			differs := slices.ContainsFunc(names, func(name string) bool { return other.String(name) != o.Values.String(name) })
			if !differs && other.String("id") != o.Values.String("id") {
				return fmt.Errorf("invalid attribute: %s has already been taken", names[len(names)-1])
			}
		}
		return nil
	}
}

const maxSources = 20

func checkRunTrigger(o *op) error {
	switch target := o.Values.String("workspace_id"); {
	case target == o.Values.String("sourceable_id"):
		return errors.New("invalid attribute: a workspace cannot be its own source")
	case len(o.Client.Where(o.Type, "workspace_id", target)) >= maxSources:
		return fmt.Errorf("invalid attribute: a workspace can have at most %d sources", maxSources)
	}
	return unique("workspace_id", "sourceable_id")(o)
}
