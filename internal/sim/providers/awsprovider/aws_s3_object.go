package awsprovider

import (
	"encoding/base64"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var awsS3Object = awsType{
	name: "aws_s3_object",
	resource: &resource{
		Rules: model.Rules{
			Defaults:  values{"force_destroy": false},
			Replace:   []string{"bucket", "key"},
			Conflicts: [][]string{{"content", "content_base64", "source"}},
		},
		global:       true,
		local:        []string{"acl", "content", "content_base64", "source", "source_hash", "force_destroy"},
		needs:        []need{{argument: "bucket", typeName: "aws_s3_bucket"}},
		plan:         planS3Object,
		create:       createS3Object,
		beforeUpdate: uploadIfChanged,
	},
}

// objectContent lists the arguments whose change uploads the object again.
var objectContent = []string{
	"bucket_key_enabled", "cache_control", "checksum_algorithm", "content", "content_base64",
	"content_disposition", "content_encoding", "content_language", "content_type", "etag", "kms_key_id",
	"metadata", "server_side_encryption", "source", "source_hash", "storage_class", "website_redirect",
}

func planS3Object(o *op) error {
	if o.Changed(objectContent...) {
		o.Forget("version_id")
	}
	if o.Changed("source_hash") && !o.Config.Has("etag") {
		o.Forget("etag")
	}
	return nil
}

func createS3Object(o *op) (*aws.Object, error) {
	o.Sim.Sleep(o.Client.Durations(o.Type).Create)
	return upload(o)
}

func uploadIfChanged(o *op, _ *aws.Object) error {
	if !o.Changed(objectContent...) {
		return nil
	}
	_, err := upload(o)
	o.Forget("etag")
	return err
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
	key := strings.TrimLeft(o.Values.String("key"), "/")
	return o.Client.PutS3(o.Values.String("bucket"), key, body, o.Address, known(o.Values))
}
