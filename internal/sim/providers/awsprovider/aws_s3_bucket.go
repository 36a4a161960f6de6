package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsS3Bucket = awsType{
	name:      "aws_s3_bucket",
	notFound:  "NoSuchBucket",
	durations: aws.Durations{Create: 2 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"force_destroy": false},
			Replace:  []string{"bucket", "bucket_namespace", "object_lock_enabled"},
			ComputedBlocks: []string{
				"cors_rule", "grant", "lifecycle_rule", "logging", "object_lock_configuration",
				"replication_configuration", "server_side_encryption_configuration", "versioning", "website",
			},
			Checks: checks{"bucket": model.Length(0, 63), "bucket_prefix": model.Length(0, 37)},
		},
		global:        true,
		id:            "$bucket",
		arn:           "arn:aws:s3:::$bucket",
		name:          "bucket",
		duplicateCode: "BucketAlreadyExists",
		local:         []string{"force_destroy", "acl"},
		check:         checkBucket,
		beforeUpdate:  setInlineVersioning,
		afterRead:     refreshVersioning,
		beforeDelete:  removeBucket,
	},
	dataSources: dataSources{
		"aws_s3_bucket": {idArgument: "bucket"},
	},
}

func checkBucket(o *op) error {
	described, err := o.Client.DescribeBucket(o.Values.String("bucket"), region(o))
	o.Values.Fill(described)
	return err
}

func refreshVersioning(o *op, bucket *aws.Object) {
	if o.Client.Get("aws_s3_bucket_versioning", bucket.ID) != nil || !bucket.Attrs.Has("versioning") {
		o.Values.Set("versioning", []values{{"enabled": o.Client.Versioned(bucket.ID), "mfa_delete": false}})
	}
}

func removeBucket(o *op, bucket *aws.Object) error {
	o.Sim.Sleep(o.Client.Durations(o.Type).Delete)
	if o.Prior.Bool("force_destroy") {
		if err := removeEach(o, where(o, "aws_s3_object", "bucket", bucket.ID)); err != nil {
			return err
		}
	}
	return o.Client.RemoveBucket(bucket)
}

// setInlineVersioning lets a bucket's own versioning block overwrite a setting that was made another way.
func setInlineVersioning(o *op, bucket *aws.Object) error {
	setting := o.Client.Get("aws_s3_bucket_versioning", bucket.ID)
	if setting == nil || !o.Changed("versioning") {
		return nil
	}
	status := "Suspended"
	if o.Values.Block("versioning").Bool("enabled") {
		status = "Enabled"
	}
	return o.Client.Update(setting, values{"versioning_configuration": []values{{"status": status}}})
}
