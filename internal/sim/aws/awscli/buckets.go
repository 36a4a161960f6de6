package awscli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

const s3Prefix = "arn:aws:s3:::"

func buckets() map[string]Operation {
	return map[string]Operation{
		"s3api create-bucket": {Flags: "bucket=! create-bucket-configuration=", Run: func(c *Call) (any, error) {
			return object{"Location": "/" + c.Value("bucket")}, makeBucket(c, c.Value("bucket"))
		}},
		"s3api delete-bucket": {Flags: "bucket=!", Run: func(c *Call) (any, error) { return nil, removeBucket(c, c.Value("bucket")) }},
		"s3api list-buckets": {Run: func(c *Call) (any, error) {
			all, err := listBuckets(c)
			return object{"Buckets": each(all, func(bucket *aws.Object) object { return object{"Name": bucket.ID} })}, err
		}},
		"s3api head-bucket": onBucket("", "ListBucket", func(_ *Call, bucket *aws.Object) (any, error) {
			return object{"BucketRegion": bucket.Attrs["region"]}, nil
		}),
		"s3api list-objects-v2": {Flags: "bucket=! prefix=", Run: func(c *Call) (any, error) {
			found, err := listObjects(c, c.Value("bucket"), c.Value("prefix"))
			if len(found) == 0 {
				return object{"Prefix": c.Value("prefix")}, err
			}
			return object{"Prefix": c.Value("prefix"), "Contents": each(found, func(o *aws.Object) object {
				return object{"Key": keyOf(o), "Size": len(aws.Body(o)), "ETag": etag(o), "LastModified": o.Private["modified"]}
			})}, err
		}},
		"s3api head-object": {Flags: "bucket=! key=!", Run: getObject},
		"s3api get-object":  {Flags: "bucket=! key=! ...", Run: getObject},
		"s3api put-object":  {Flags: "bucket=! key=! body= content-type=", Run: putObject},
		"s3api delete-object": {Flags: "bucket=! key=!", Run: func(c *Call) (any, error) {
			return nil, place{bucket: c.Value("bucket"), name: c.Value("key")}.remove(c)
		}},
		"s3api get-bucket-versioning": onBucket("", "GetBucketVersioning", func(c *Call, bucket *aws.Object) (any, error) {
			if setting := c.Cloud.Get("aws_s3_bucket_versioning", bucket.ID); setting != nil {
				return fields(setting.Attrs.Block("versioning_configuration"), "Status=status"), nil
			}
			return nil, nil
		}),
		"s3api put-bucket-versioning": onBucket("versioning-configuration=!", "PutBucketVersioning", putVersioning),
		"s3api put-bucket-tagging": onBucket("tagging=!", "PutBucketTagging", func(c *Call, bucket *aws.Object) (any, error) {
			tagging, err := c.structure("tagging")
			if err != nil {
				return nil, err
			}
			tags := tagMap(tagging.Blocks("TagSet"))
			return nil, c.Cloud.Update(bucket, aws.Attrs{"tags": tags, "tags_all": tags})
		}),
		"s3api get-bucket-tagging": onBucket("", "GetBucketTagging", func(_ *Call, bucket *aws.Object) (any, error) {
			if !bucket.Attrs.Has("tags_all") {
				return nil, aws.Refuse("NoSuchTagSet", "The TagSet does not exist")
			}
			return object{"TagSet": fields(bucket.Attrs, "")["Tags"]}, nil
		}),
	}
}

// structure reads an option that takes one structure.
func (c *Call) structure(name string) (aws.Attrs, error) {
	all, err := c.Structures(name)
	return append(all, nil)[0], err
}

func onBucket(flags, action string, run func(*Call, *aws.Object) (any, error)) Operation {
	return Operation{Flags: "bucket=! " + flags, Run: func(c *Call) (any, error) {
		bucket, err := openBucket(c, c.Value("bucket"), action)
		if err != nil {
			return nil, err
		}
		return run(c, bucket)
	}}
}

func openBucket(c *Call, name, action string) (*aws.Object, error) {
	c.Subject = name
	bucket, err := c.Cloud.Bucket(name)
	if err != nil {
		return nil, err
	}
	return bucket, c.Authorize("s3:"+action, s3Prefix+name)
}

func makeBucket(c *Call, name string) error {
	c.Subject = name
	described, err := aws.DescribeBucket(name, c.Region)
	err = cmp.Or(err, c.Authorize("s3:CreateBucket", s3Prefix+name))
	if err != nil {
		return err
	}
	if existing, _ := c.Cloud.Bucket(name); existing != nil {
		// For the sake of old clients, us-east-1 alone says nothing of a bucket that you already own.
		if c.Region == aws.DefaultRegion && existing.Attrs["region"] == c.Region {
			return nil
		}
		return aws.Refuse("BucketAlreadyOwnedByYou", "You already own a bucket named %s.", name)
	}
	_, err = c.Cloud.Put(aws.Object{Type: "aws_s3_bucket", ID: name, Attrs: described})
	return err
}

func removeBucket(c *Call, name string) error {
	bucket, err := openBucket(c, name, "DeleteBucket")
	if err != nil {
		return err
	}
	return c.Cloud.RemoveBucket(bucket)
}

func listBuckets(c *Call) ([]*aws.Object, error) {
	return byID(c.Cloud.List("aws_s3_bucket")), c.Authorize("s3:ListAllMyBuckets", "*")
}

func byID(objects []*aws.Object) []*aws.Object {
	slices.SortFunc(objects, func(a, b *aws.Object) int { return strings.Compare(a.ID, b.ID) })
	return objects
}

func listObjects(c *Call, bucket, prefix string) ([]*aws.Object, error) {
	if _, err := openBucket(c, bucket, "ListBucket"); err != nil {
		return nil, err
	}
	return byID(slices.DeleteFunc(c.Cloud.Where("aws_s3_object", "bucket", bucket), func(o *aws.Object) bool {
		return !strings.HasPrefix(keyOf(o), prefix)
	})), nil
}

func keyOf(o *aws.Object) string { return strings.TrimPrefix(o.ID, o.Attrs.String("bucket")+"/") }
func etag(o *aws.Object) string  { return `"` + o.Attrs.String("etag") + `"` }

func getObject(c *Call) (any, error) {
	found, err := place{bucket: c.Value("bucket"), name: c.Value("key")}.find(c)
	if err != nil {
		return nil, err
	}
	for _, file := range c.Operands {
		err = cmp.Or(err, c.WriteOutput(file, aws.Body(found)))
	}
	return object{
		"ContentLength": len(aws.Body(found)), "ContentType": found.Attrs["content_type"], "ETag": etag(found), "LastModified": found.Private["modified"],
	}, err
}

func putObject(c *Call) (result any, err error) {
	var body []byte
	if c.Has("body") {
		body, err = c.ReadInput(c.Value("body"))
		if err != nil {
			return nil, err
		}
	}
	to := place{bucket: c.Value("bucket"), name: c.Value("key")}
	if err := to.write(c, body); err != nil {
		return nil, err
	}
	return object{"ETag": etag(c.Cloud.Get("aws_s3_object", c.Subject))}, nil
}

func putVersioning(c *Call, bucket *aws.Object) (any, error) {
	wanted, err := c.structure("versioning-configuration")
	if err != nil {
		return nil, err
	}
	if status := wanted.String("Status"); status != "Enabled" && status != "Suspended" {
		return nil, aws.Refuse("MalformedXML", "Status must be Enabled or Suspended")
	}
	_, err = c.Cloud.Put(aws.Object{Type: "aws_s3_bucket_versioning", ID: bucket.ID, Attrs: aws.Attrs{
		"bucket": bucket.ID, "region": bucket.Attrs["region"], "versioning_configuration": []aws.Attrs{{"status": wanted["Status"]}},
	}})
	return nil, err
}
