package awsprovider

import (
	"cmp"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const secretType = "aws_secretsmanager_secret"

// deletedSecret is the type under which a secret's name is held through its recovery window.
const deletedSecret = "deleted_secret"

func secrets() map[string]*resource {
	return map[string]*resource{secretType: secret(), "aws_secretsmanager_secret_version": secretVersion()}
}

func secret() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"force_overwrite_replica_secret": false, "recovery_window_in_days": 30}, Replace: "name", ComputedBlocks: "replica",
			Checks: checks{
				"name":                    model.Matches(`^[0-9A-Za-z/_+=.@-]+$`, "hold only letters, digits and /_+=.@-"),
				"recovery_window_in_days": model.Matches(`^(0|[7-9]|[12]\d|30)$`, "be 0, or from 7 to 30"),
			},
		},
		id: "$arn", name: "name", taken: "ResourceExistsException", local: "force_overwrite_replica_secret recovery_window_in_days", lacking: "replica",
		owns: []use{{"aws_secretsmanager_secret_version", "arn"}},
		check: func(o *op) error {
			name := o.Values.String("name")
			if held := find(o, deletedSecret, name); held != nil && o.Sim.Elapsed() < time.Duration(held.Attrs.Int("until"))*time.Second {
				return aws.Refuse("InvalidRequestException", "You can't create this secret because a secret with this name is already scheduled for deletion.")
			}
			o.Values.Fill(values{"arn": o.Client.SecretARN(region(o), name)})
			return nil
		},
		remove: func(o *op, secret *aws.Object) error {
			until := int(o.Sim.Elapsed().Seconds()) + o.Prior.Int("recovery_window_in_days")*24*60*60
			_, err := o.Client.Put(aws.Object{Type: deletedSecret, ID: secret.Attrs.String("name"), Region: secret.Region, Default: true, Attrs: values{"until": until}})
			return err
		},
	}
}

func secretVersion() *resource {
	return &resource{
		Rules: model.Rules{
			Replace:   "secret_id secret_binary secret_string secret_string_wo_version",
			Conflicts: []string{"secret_binary secret_string secret_string_wo"}, Together: []string{"secret_string_wo secret_string_wo_version", "secret_string_wo_version secret_string_wo"},
		},
		lacking: "version_stages",
		create: func(o *op) (*aws.Object, error) {
			o.Sim.Sleep(aws.TimingOf(o.Type).Create)
			secret, err := o.Client.Secret(region(o), o.Values.String("secret_id"))
			if err != nil {
				return nil, err
			}
			text := cmp.Or(o.Config.String("secret_string"), o.Config.String("secret_string_wo"))
			if text == "" && !o.Config.Has("secret_binary") {
				return nil, aws.Refuse("InvalidRequestException", "You must provide either SecretString or SecretBinary.")
			}
			return o.Client.PutSecret(secret, o.Address, known(o.Values).With(values{"secret_string": text, "has_secret_string_wo": o.Config.Has("secret_string_wo")}))
		},
		read: func(o *op, _ *aws.Object) {
			if o.Values.Bool("has_secret_string_wo") {
				delete(o.Values, "secret_string")
			}
		},
	}
}
