package awsprovider

import (
	"cmp"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSecretsManagerSecret = awsType{
	name: "aws_secretsmanager_secret",
	resource: &resource{
		Rules: model.Rules{
			Defaults:       values{"force_overwrite_replica_secret": false, "recovery_window_in_days": 30},
			Replace:        []string{"name"},
			ComputedBlocks: []string{"replica"},
			Checks: checks{
				"name": model.Matches(`^[0-9A-Za-z/_+=.@-]+$`,
					"hold only letters, digits and /_+=.@-"),
				"recovery_window_in_days": model.Matches(`^(0|[7-9]|[12]\d|30)$`, "be 0, or from 7 to 30"),
			},
		},
		name:          "name",
		duplicateCode: "ResourceExistsException",
		local:         []string{"force_overwrite_replica_secret", "recovery_window_in_days"},
		notSimulated:  []string{"replica"},
		owns:          []reference{{"aws_secretsmanager_secret_version", "arn"}},
		check:         checkSecret,
		beforeDelete:  holdSecretName,
	},
	dataSources: dataSources{
		"aws_secretsmanager_secret": {
			Rules: model.Rules{ExactlyOne: [][]string{{"arn", "name"}}},
			read:  readSecret,
		},
	},
}

// deletedSecret is the type under which a secret's name is held through its recovery window.
const deletedSecret = "deleted_secret"

func checkSecret(o *op) error {
	name := o.Values.String("name")
	held := find(o, deletedSecret, name)
	if held != nil && o.Sim.Elapsed() < time.Duration(held.Attrs.Int("until"))*time.Second {
		return aws.Refuse("InvalidRequestException",
			"You can't create this secret because a secret with this name is already scheduled for deletion.")
	}
	o.Values.Fill(values{"arn": o.Client.SecretARN(region(o), name)})
	return nil
}

// holdSecretName keeps the name from being used again until the recovery window ends.
func holdSecretName(o *op, secret *aws.Object) error {
	until := int(o.Sim.Elapsed().Seconds()) + o.Prior.Int("recovery_window_in_days")*24*60*60
	_, err := o.Client.Put(aws.Object{
		Type:    deletedSecret,
		ID:      secret.Attrs.String("name"),
		Region:  secret.Region,
		Default: true,
		Attrs:   values{"until": until},
	})
	return err
}

func readSecret(o *op) error {
	secret, err := o.Client.Secret(region(o), cmp.Or(o.Config.String("arn"), o.Config.String("name")))
	if err == nil {
		report(o, secret)
	}
	return err
}
