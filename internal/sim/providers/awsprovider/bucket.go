package awsprovider

import (
	"encoding/base64"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var (
	needsBucket    = need{"bucket", "aws_s3_bucket", "NoSuchBucket"}
	bucketSettings = map[string]model.Rules{
		"aws_s3_bucket_versioning": {Checks: checks{"versioning_configuration.status": model.OneOf("Enabled Suspended Disabled")}},
		"aws_s3_bucket_public_access_block": {
			Defaults: values{"block_public_acls": false, "block_public_policy": false, "ignore_public_acls": false, "restrict_public_buckets": false},
		},
		"aws_s3_bucket_server_side_encryption_configuration": {
			Checks: checks{"rule.apply_server_side_encryption_by_default.sse_algorithm": model.OneOf("AES256 aws:fsx aws:kms aws:kms:dsse")},
		},
		"aws_s3_bucket_policy": withPolicy("policy", model.Rules{}),
	}
)

func buckets() map[string]*resource {
	all := map[string]*resource{"aws_s3_bucket": bucket(), "aws_s3_object": bucketObject()}
	for name, rules := range bucketSettings {
		rules.Replace = "bucket expected_bucket_owner"
		all[name] = &resource{Rules: rules, global: true, id: "$bucket", needs: []need{needsBucket}, local: "skip_destroy"}
	}
	return all
}

func bucket() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"force_destroy": false},
			Replace:  "bucket bucket_namespace object_lock_enabled",
			ComputedBlocks: `cors_rule grant lifecycle_rule logging object_lock_configuration replication_configuration
				server_side_encryption_configuration versioning website`,
			Checks: checks{"bucket": model.Length(0, 63), "bucket_prefix": model.Length(0, 37)},
		},
		global: true, id: "$bucket", arn: "s3:::$bucket", name: "bucket", taken: "BucketAlreadyExists", local: "force_destroy acl",
		check: func(o *op) error {
			described, err := aws.DescribeBucket(o.Values.String("bucket"), region(o))
			o.Values.Fill(described)
			return err
		},
		update: setInlineVersioning,
		read: func(o *op, bucket *aws.Object) {
			if o.Client.Get("aws_s3_bucket_versioning", bucket.ID) != nil || !bucket.Attrs.Has("versioning") {
				o.Values.Set("versioning", []values{{"enabled": o.Client.Versioned(bucket.ID), "mfa_delete": false}})
			}
		},
		remove: func(o *op, bucket *aws.Object) error {
			o.Sim.Sleep(aws.TimingOf(o.Type).Delete)
			if o.Prior.Bool("force_destroy") {
				if err := removeEach(o, where(o, "aws_s3_object", "bucket", bucket.ID)); err != nil {
					return err
				}
			}
			return o.Client.RemoveBucket(bucket)
		},
	}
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

func bucketObject() *resource {
	const content = `bucket_key_enabled cache_control checksum_algorithm content content_base64 content_disposition content_encoding
		content_language content_type etag kms_key_id metadata server_side_encryption source source_hash storage_class website_redirect`
	return &resource{
		Rules:  model.Rules{Defaults: values{"force_destroy": false}, Replace: "bucket key", Conflicts: []string{"content content_base64 source"}},
		global: true, local: "acl content content_base64 source source_hash force_destroy", needs: []need{needsBucket},
		plan: func(o *op) error {
			if o.Changed(strings.Fields(content)...) {
				o.Forget("version_id")
			}
			if o.Changed("source_hash") && !o.Config.Has("etag") {
				o.Forget("etag")
			}
			return nil
		},
		create: func(o *op) (*aws.Object, error) {
			o.Sim.Sleep(aws.TimingOf(o.Type).Create)
			return upload(o)
		},
		update: func(o *op, _ *aws.Object) error {
			if !o.Changed(strings.Fields(content)...) {
				return nil
			}
			_, err := upload(o)
			o.Forget("etag")
			return err
		},
	}
}

func upload(o *op) (object *aws.Object, err error) {
	body := []byte(o.Values.String("content"))
	if o.Values.Has("source") {
		body, err = o.Files.ReadFile(vfs.Abs(o.Dir, o.Values.String("source")))
	} else if o.Values.Has("content_base64") {
		body, err = base64.StdEncoding.DecodeString(o.Values.String("content_base64"))
	}
	if err != nil {
		return nil, err
	}
	return o.Client.PutS3(o.Values.String("bucket"), strings.TrimLeft(o.Values.String("key"), "/"), body, o.Address, known(o.Values))
}
