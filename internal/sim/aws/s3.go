package aws

import (
	"crypto/md5"
	"encoding/base64"
	"encoding/hex"
	"regexp"
)

// Bucket returns the bucket of that name, in any region.
func (c *Cloud) Bucket(name string) (*Object, error) {
	if bucket := c.Lookup("aws_s3_bucket", "", name); bucket != nil {
		return bucket, nil
	}
	return nil, Refuse(c.NotFound("aws_s3_bucket"), "The bucket %s does not exist", name)
}

var bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)

// DescribeBucket checks a new bucket's name, and returns the attributes that follow from it.
func (c *Cloud) DescribeBucket(name, region string) (Attrs, error) {
	if !bucketName.MatchString(name) {
		return nil, Refuse("InvalidBucketName",
			"The bucket name %q is not valid. Use 3 to 63 lower-case letters, digits, dots and hyphens.", name)
	}
	return Attrs{
		"bucket":                      name,
		"arn":                         c.ARNOf("aws_s3_bucket", region, name),
		"region":                      region,
		"bucket_region":               region,
		"bucket_namespace":            "global",
		"bucket_domain_name":          name + ".s3.amazonaws.com",
		"bucket_regional_domain_name": name + ".s3." + region + ".amazonaws.com",
		"object_lock_enabled":         false,
		"request_payer":               "BucketOwner",
	}, nil
}

// PutS3 writes an object into a bucket. address and values, which are further aws_s3_object
// attributes, are for Terraform, and may be empty.
func (c *Cloud) PutS3(bucket, key string, body []byte, address string, values Attrs) (*Object, error) {
	found, err := c.Bucket(bucket)
	if err != nil {
		return nil, err
	}
	sum := md5.Sum(body)
	version := ""
	if c.Versioned(bucket) {
		version = c.Sim.Hex(32)
	}
	values = values.With(Attrs{
		"bucket":     bucket,
		"arn":        "arn:aws:s3:::" + bucket + "/" + key,
		"region":     found.Attrs["region"],
		"etag":       hex.EncodeToString(sum[:]),
		"version_id": version,
	})
	values.Fill(Attrs{
		"key":                    key,
		"content_type":           "application/octet-stream",
		"storage_class":          "STANDARD",
		"server_side_encryption": "AES256",
	})
	return c.Put(Object{
		Type:    "aws_s3_object",
		ID:      bucket + "/" + key,
		Address: address,
		Attrs:   values,
		Private: Attrs{
			"body":     base64.StdEncoding.EncodeToString(body),
			"modified": c.Timestamp(),
		},
	})
}

// Versioned reports whether a bucket has versioning turned on.
func (c *Cloud) Versioned(bucket string) bool {
	if setting := c.Get("aws_s3_bucket_versioning", bucket); setting != nil {
		return setting.Attrs.Block("versioning_configuration").String("status") == "Enabled"
	}
	found := c.Get("aws_s3_bucket", bucket)
	return found != nil && found.Attrs.Block("versioning").Bool("enabled")
}

// FindS3 returns an object of a bucket. The error's code is NoSuchBucket or NoSuchKey.
func (c *Cloud) FindS3(bucket, key string) (*Object, error) {
	if _, err := c.Bucket(bucket); err != nil {
		return nil, err
	}
	if object := c.Lookup("aws_s3_object", "", bucket+"/"+key); object != nil {
		return object, nil
	}
	return nil, Refuse("NoSuchKey", "The key %s does not exist in the bucket %s", key, bucket)
}

// Body is the content of an S3 object.
func Body(object *Object) []byte {
	body, _ := base64.StdEncoding.DecodeString(object.Private.String("body"))
	return body
}

// GetS3 returns the content of an object, and fails as FindS3 does.
func (c *Cloud) GetS3(bucket, key string) ([]byte, error) {
	object, err := c.FindS3(bucket, key)
	if err != nil {
		return nil, err
	}
	return Body(object), nil
}

// DeleteS3 removes an object. It is no error if the bucket has no such key.
func (c *Cloud) DeleteS3(bucket, key string) error {
	if _, err := c.Bucket(bucket); err != nil {
		return err
	}
	return c.Remove(c.Lookup("aws_s3_object", "", bucket+"/"+key))
}

// RemoveBucket deletes an empty bucket, with its settings.
func (c *Cloud) RemoveBucket(bucket *Object) error {
	if c.First("aws_s3_object", "bucket", bucket.ID) != nil {
		return Refuse("BucketNotEmpty",
			"The bucket you tried to delete is not empty. Empty it, or with Terraform apply force_destroy = true first.")
	}
	for _, setting := range []string{"versioning", "public_access_block", "server_side_encryption_configuration", "policy"} {
		if err := c.Remove(c.Get("aws_s3_bucket_"+setting, bucket.ID)); err != nil {
			return err
		}
	}
	return c.Remove(bucket)
}
