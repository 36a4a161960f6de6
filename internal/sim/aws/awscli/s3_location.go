package awscli

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// location is a key in a bucket, or else a local path.
type location struct{ bucket, name string }

func parseLocation(text string) location {
	if rest, remote := strings.CutPrefix(text, "s3://"); remote {
		bucket, key, _ := strings.Cut(rest, "/")
		return location{bucket: bucket, name: key}
	}
	return location{name: text}
}

func (p location) String() string {
	if p.bucket == "" {
		return p.name
	}
	return "s3://" + p.bucket + "/" + p.name
}

// folder is the location's name as a prefix of what lies below it.
func (p location) folder() string {
	if p.name == "" || strings.HasSuffix(p.name, "/") {
		return p.name
	}
	return p.name + "/"
}

func (p location) below(name string) location {
	return location{bucket: p.bucket, name: p.folder() + name}
}

func (p location) authorize(c *Call, action string) error {
	c.Subject = p.bucket + "/" + p.name
	_, err := c.Cloud.Bucket(p.bucket)
	return cmp.Or(err, c.Authorize("s3:"+action, s3Prefix+c.Subject))
}

func (p location) find(c *Call) (*aws.Object, error) {
	if err := p.authorize(c, "GetObject"); err != nil {
		return nil, err
	}
	return c.Cloud.FindS3(p.bucket, p.name)
}

func (p location) read(c *Call) ([]byte, error) {
	if p.bucket == "" {
		return c.ReadInput(p.name)
	}
	found, err := p.find(c)
	if err != nil {
		return nil, err
	}
	return aws.Body(found), nil
}

func (p location) write(c *Call, body []byte) error {
	if p.bucket == "" {
		if err := c.Files().MkdirAll(path.Dir(c.Abs(p.name)), 0o755); err != nil {
			return err
		}
		return c.WriteOutput(p.name, body)
	}
	if err := p.authorize(c, "PutObject"); err != nil {
		return err
	}
	values := aws.Attrs{}
	if c.Has("content-type") {
		values["content_type"] = c.Value("content-type")
	}
	if c.Has("sse") {
		values["server_side_encryption"] = c.Value("sse")
	}
	_, err := c.Cloud.PutS3(p.bucket, p.name, body, "", values)
	return err
}

func (p location) remove(c *Call) error {
	if p.bucket == "" {
		return c.Files().RemoveAll(c.Abs(p.name))
	}
	if err := p.authorize(c, "DeleteObject"); err != nil {
		return err
	}
	return c.Cloud.DeleteS3(p.bucket, p.name)
}

// tree returns the content of what lies below the location and passes the filters, by relative name.
func (p location) tree(c *Call) (files map[string]string, err error) {
	if p.bucket == "" {
		files, err = c.Files().Tree(c.Abs(p.name))
	} else {
		var found []*aws.Object
		found, err = listObjects(c, p.bucket, p.folder())
		files = map[string]string{}
		for _, o := range found {
			files[strings.TrimPrefix(keyOf(o), p.folder())] = string(aws.Body(o))
		}
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return excluded(c, name) })
	return files, err
}
