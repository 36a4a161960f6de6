package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsKeyPair = awsType{
	name:     "aws_key_pair",
	notFound: "InvalidKeyPair.NotFound",
	filters: aws.Filters{
		"key-name":    {Attribute: "key_name"},
		"key-pair-id": {Attribute: "key_pair_id"},
	},
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"key_name", "public_key"},
			Normal:  map[string]func(string) string{"public_key": strings.TrimSpace},
			Checks:  checks{"key_name": model.Length(0, 255)},
		},
		id:            "$key_name",
		arn:           "arn:aws:ec2:$region:$account:key-pair/$key_name",
		reported:      values{"key_pair_id": template("key-$ec2")},
		name:          "key_name",
		duplicateCode: "InvalidKeyPair.Duplicate",
		local:         []string{"public_key"},
		check:         checkKeyPair,
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-key-pairs",
		Key:      "KeyPairs",
		IDOption: "key-names",
		Fields: awscli.Fields{
			"KeyName":        "key_name",
			"KeyPairId":      "key_pair_id",
			"KeyType":        "key_type",
			"KeyFingerprint": "fingerprint",
		},
	},
}

func checkKeyPair(o *op) error {
	described, err := aws.DescribeKey(o.Values.String("public_key"))
	o.Values.Fill(described)
	return err
}
