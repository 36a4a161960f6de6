package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSSMAssociation = awsType{
	name: "aws_ssm_association",
	resource: &resource{
		Rules: model.Rules{
			Defaults:       values{"apply_only_at_cron_interval": false},
			Replace:        []string{"name"},
			ComputedBlocks: []string{"targets"},
		},
		arn:      "arn:aws:ssm:$region:$account:association/$id",
		reported: values{"association_id": template("$id"), "document_version": "$DEFAULT"},
		local:    []string{"wait_for_success_timeout_seconds"},
		check:    checkAssociation,
	},
}

func checkAssociation(o *op) error {
	o.Values.Fill(values{"id": o.Sim.UUID()})
	name := o.Values.String("name")
	ownedByAWS := strings.HasPrefix(name, "AWS") || strings.HasPrefix(name, "Amazon")
	if !ownedByAWS && find(o, "aws_ssm_document", name) == nil {
		return aws.Refuse("InvalidDocument", "The document %s does not exist.", name)
	}
	return nil
}
