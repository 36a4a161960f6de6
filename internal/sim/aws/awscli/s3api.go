package awscli

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

const s3Prefix = "arn:aws:s3:::"

var s3APIOperations = operations{
	"s3api create-bucket": {
		Options: []Option{Valued("bucket").Required(), Valued("create-bucket-configuration")},
		Run:     createBucket,
	},
	"s3api delete-bucket":   {Options: []Option{Valued("bucket").Required()}, Run: deleteBucket},
	"s3api list-buckets":    {Run: showBuckets},
	"s3api head-bucket":     onBucket("ListBucket", headBucket),
	"s3api list-objects-v2": {Options: []Option{Valued("bucket").Required(), Valued("prefix")}, Run: showObjects},
	"s3api head-object": {
		Options: []Option{Valued("bucket").Required(), Valued("key").Required()},
		Run:     getObject,
	},
	"s3api get-object": {
		Options:       []Option{Valued("bucket").Required(), Valued("key").Required()},
		TakesOperands: true,
		Run:           getObject,
	},
	"s3api put-object": {
		Options: []Option{
			Valued("bucket").Required(),
			Valued("key").Required(),
			Valued("body"),
			Valued("content-type"),
		},
		Run: putObject,
	},
	"s3api delete-object": {
		Options: []Option{Valued("bucket").Required(), Valued("key").Required()},
		Run:     deleteObject,
	},
	"s3api get-bucket-versioning": onBucket("GetBucketVersioning", getVersioning),
	"s3api put-bucket-versioning": onBucket("PutBucketVersioning", putVersioning,
		Valued("versioning-configuration").Required()),
	"s3api get-bucket-tagging": onBucket("GetBucketTagging", getTagging),
	"s3api put-bucket-tagging": onBucket("PutBucketTagging", putTagging, Valued("tagging").Required()),
}

// onBucket is an operation on the bucket that --bucket names, for a caller who is allowed the action.
func onBucket(action string, run func(*Call, *aws.Object) (any, error), options ...Option) Operation {
	return Operation{
		Options: append([]Option{Valued("bucket").Required()}, options...),
		Run: func(c *Call) (any, error) {
			bucket, err := openBucket(c, c.Value("bucket"), action)
			if err != nil {
				return nil, err
			}
			return run(c, bucket)
		},
	}
}

func createBucket(c *Call) (any, error) {
	err := makeBucket(c, c.Value("bucket"))
	return Object{"Location": "/" + c.Value("bucket")}, err
}

func deleteBucket(c *Call) (any, error) { return nil, removeBucket(c, c.Value("bucket")) }

func showBuckets(c *Call) (any, error) {
	all, err := listBuckets(c)
	return Object{"Buckets": Each(all, func(bucket *aws.Object) Object { return Object{"Name": bucket.ID} })}, err
}

func headBucket(_ *Call, bucket *aws.Object) (any, error) {
	return Object{"BucketRegion": bucket.Attrs["region"]}, nil
}

func showObjects(c *Call) (any, error) {
	found, err := listObjects(c, c.Value("bucket"), c.Value("prefix"))
	result := Object{"Prefix": c.Value("prefix")}
	if len(found) > 0 {
		result["Contents"] = Each(found, func(o *aws.Object) Object {
			return Object{
				"Key":          keyOf(o),
				"Size":         len(aws.Body(o)),
				"ETag":         etag(o),
				"LastModified": o.Private["modified"],
			}
		})
	}
	return result, err
}

func etag(o *aws.Object) string { return `"` + o.Attrs.String("etag") + `"` }

// namedObject is where --bucket and --key point.
func namedObject(c *Call) location { return location{bucket: c.Value("bucket"), name: c.Value("key")} }

func getObject(c *Call) (any, error) {
	found, err := namedObject(c).find(c)
	if err != nil {
		return nil, err
	}
	for _, file := range c.Operands {
		writeErr := c.WriteOutput(file, aws.Body(found))
		err = cmp.Or(err, writeErr)
	}
	return Object{
		"ContentLength": len(aws.Body(found)),
		"ContentType":   found.Attrs["content_type"],
		"ETag":          etag(found),
		"LastModified":  found.Private["modified"],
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
	if err := namedObject(c).write(c, body); err != nil {
		return nil, err
	}
	return Object{"ETag": etag(c.Cloud.Get("aws_s3_object", c.Subject))}, nil
}

func deleteObject(c *Call) (any, error) { return nil, namedObject(c).remove(c) }

func getVersioning(c *Call, bucket *aws.Object) (any, error) {
	setting := c.Cloud.Get("aws_s3_bucket_versioning", bucket.ID)
	if setting == nil {
		return nil, nil
	}
	return Fields{"Status": "status"}.Of(setting.Attrs.Block("versioning_configuration")), nil
}

func putVersioning(c *Call, bucket *aws.Object) (any, error) {
	wanted, err := c.structure("versioning-configuration")
	if err != nil {
		return nil, err
	}
	if status := wanted.String("Status"); status != "Enabled" && status != "Suspended" {
		return nil, aws.Refuse("MalformedXML", "Status must be Enabled or Suspended")
	}
	_, err = c.Cloud.Put(aws.Object{
		Type: "aws_s3_bucket_versioning",
		ID:   bucket.ID,
		Attrs: aws.Attrs{
			"bucket":                   bucket.ID,
			"region":                   bucket.Attrs["region"],
			"versioning_configuration": []aws.Attrs{{"status": wanted["Status"]}},
		},
	})
	return nil, err
}

func getTagging(_ *Call, bucket *aws.Object) (any, error) {
	if !bucket.Attrs.Has("tags_all") {
		return nil, aws.Refuse("NoSuchTagSet", "The TagSet does not exist")
	}
	return Object{"TagSet": tagList(bucket)}, nil
}

func putTagging(c *Call, bucket *aws.Object) (any, error) {
	tagging, err := c.structure("tagging")
	if err != nil {
		return nil, err
	}
	tags := tagMap(tagging.Blocks("TagSet"))
	return nil, c.Cloud.Update(bucket, aws.Attrs{"tags": tags, "tags_all": tags})
}
