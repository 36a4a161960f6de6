package awscli

import "github.com/tfdojo/tfdojo/internal/sim/aws"

var keyPairOperations = operations{
	"ec2 import-key-pair": {
		Options: []Option{Valued("key-name").Required(), Valued("public-key-material").Required()},
		Run:     importKey,
	},
}

func importKey(c *Call) (any, error) {
	c.Subject = c.Value("key-name")
	if c.Cloud.Lookup("aws_key_pair", c.Region, c.Subject) != nil {
		return nil, aws.Refuse(c.Cloud.DuplicateCode("aws_key_pair"), "The keypair '%s' already exists.", c.Subject)
	}
	key, err := aws.DescribeKey(c.Value("public-key-material"))
	if err != nil {
		return nil, err
	}
	key.Merge(aws.Attrs{
		"key_name":    c.Subject,
		"key_pair_id": c.Cloud.NewID("key"),
		"region":      c.Region,
		"arn":         c.Cloud.ARNOf("aws_key_pair", c.Region, c.Subject),
	})
	_, err = c.Cloud.Put(aws.Object{Type: "aws_key_pair", ID: c.Subject, Region: c.Region, Attrs: key})
	return Fields{"KeyName": "key_name", "KeyPairId": "key_pair_id", "KeyFingerprint": "fingerprint"}.Of(key), err
}
