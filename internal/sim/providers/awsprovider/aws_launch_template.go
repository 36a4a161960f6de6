package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLaunchTemplate = awsType{
	name:      "aws_launch_template",
	retired:   map[string]int{"elastic_gpu_specifications": 6, "elastic_inference_accelerator": 6},
	idPrefix:  "lt",
	durations: aws.Durations{Create: 6 * time.Second, Update: 6 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Replace:        []string{"name"},
			ComputedBlocks: []string{"metadata_options"},
			Checks: checks{
				"name": model.Matches(`^[0-9A-Za-z()./_-]{3,125}$`, "be 3 to 125 letters, digits and ()./_-"),
			},
			Conflicts: [][]string{
				{"default_version", "update_default_version"},
				{"security_group_names", "vpc_security_group_ids"},
			},
		},
		arn:           "arn:aws:ec2:$region:$account:launch-template/$id",
		reported:      values{"latest_version": 1, "default_version": 1},
		name:          "name",
		duplicateCode: "InvalidLaunchTemplateName.AlreadyExistsException",
		local:         []string{"update_default_version"},
		notSimulated:  []string{"security_group_names"},
		plan:          planLaunchTemplate,
		check:         checkLaunchTemplate,
		afterWrite:    addVersion,
	},
}

func planLaunchTemplate(o *op) error {
	if o.Values.Bool("update_default_version") && changedBesides(o, "name", "name_prefix", "description") {
		o.Forget("default_version")
	}
	if changedBesides(o, "name", "name_prefix", "description", "default_version", "update_default_version") {
		o.Forget("latest_version")
	}
	return nil
}

func checkLaunchTemplate(o *op) error {
	if model.Base64("", o.Values.String("user_data")) != "" {
		return aws.Refuse("InvalidUserData.Malformed",
			"Invalid BASE64 encoding of user data. A launch template needs base64encode() around it.")
	}
	if len(aws.UserData(o.Values)) > aws.MaxUserData {
		return aws.Refuse("InvalidUserData.Malformed", "User data is limited to %d bytes.", aws.MaxUserData)
	}
	return nil
}

// addVersion keeps a template's settings as a new version, if any that a launch uses has changed.
func addVersion(o *op, template *aws.Object) error {
	versions := template.Private.Blocks("versions")
	if o.Prior == nil || changedBesides(o, "tags", "tags_all", "default_version", "latest_version", "update_default_version") {
		versions = append(versions, template.Attrs)
	}
	next := *template
	next.Private = values{"versions": versions}
	next.Attrs = template.Attrs.With(values{"latest_version": len(versions)})
	if o.Values.Bool("update_default_version") {
		next.Attrs.Set("default_version", len(versions))
	}
	_, err := o.Client.Put(next)
	return err
}
