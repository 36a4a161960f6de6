package awscli

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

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
	described, err := c.Cloud.DescribeBucket(name, c.Region)
	if err != nil {
		return err
	}
	if err := c.Authorize("s3:CreateBucket", s3Prefix+name); err != nil {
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

func listObjects(c *Call, bucket, prefix string) ([]*aws.Object, error) {
	if _, err := openBucket(c, bucket, "ListBucket"); err != nil {
		return nil, err
	}
	return byID(slices.DeleteFunc(c.Cloud.Where("aws_s3_object", "bucket", bucket), func(o *aws.Object) bool {
		return !strings.HasPrefix(keyOf(o), prefix)
	})), nil
}

func keyOf(o *aws.Object) string { return strings.TrimPrefix(o.ID, o.Attrs.String("bucket")+"/") }
