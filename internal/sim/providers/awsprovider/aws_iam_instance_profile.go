package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMInstanceProfile = awsType{
	name:      "aws_iam_instance_profile",
	durations: aws.Durations{Create: 6 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"path": "/"},
			Replace:  []string{"name", "path"},
			Checks:   checks{"name": iamName},
		},
		global:        true,
		id:            "$name",
		arn:           "arn:aws:iam::$account:instance-profile$path$name",
		reported:      values{"create_date": template("$now"), "unique_id": template("AIPA$upper")},
		name:          "name",
		duplicateCode: "EntityAlreadyExists",
		needs:         []need{{argument: "role", typeName: "aws_iam_role"}},
	},
}
