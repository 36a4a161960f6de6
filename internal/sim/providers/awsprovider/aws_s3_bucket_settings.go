package awsprovider

import "github.com/tfdojo/tfdojo/internal/sim/providers/model"

// Each of these types holds one setting of a bucket.

var needsBucket = []need{{argument: "bucket", typeName: "aws_s3_bucket"}}

var awsS3BucketPolicy = awsType{
	name: "aws_s3_bucket_policy",
	resource: &resource{
		Rules:  withPolicy("policy", model.Rules{Replace: []string{"bucket"}}),
		global: true,
		id:     "$bucket",
		needs:  needsBucket,
	},
}

var awsS3BucketPublicAccessBlock = awsType{
	name: "aws_s3_bucket_public_access_block",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"block_public_acls":       false,
				"block_public_policy":     false,
				"ignore_public_acls":      false,
				"restrict_public_buckets": false,
			},
			Replace: []string{"bucket"},
		},
		global: true,
		id:     "$bucket",
		local:  []string{"skip_destroy"},
		needs:  needsBucket,
	},
}

var awsS3BucketServerSideEncryptionConfiguration = awsType{
	name: "aws_s3_bucket_server_side_encryption_configuration",
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"bucket", "expected_bucket_owner"},
			Checks:  checks{"rule.apply_server_side_encryption_by_default.sse_algorithm": isEncryptionAlgorithm},
		},
		global: true,
		id:     "$bucket",
		needs:  needsBucket,
	},
}

var isEncryptionAlgorithm = model.OneOf("AES256", "aws:fsx", "aws:kms", "aws:kms:dsse")

var awsS3BucketVersioning = awsType{
	name: "aws_s3_bucket_versioning",
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"bucket", "expected_bucket_owner"},
			Checks:  checks{"versioning_configuration.status": model.OneOf("Enabled", "Suspended", "Disabled")},
		},
		global: true,
		id:     "$bucket",
		needs:  needsBucket,
	},
}
