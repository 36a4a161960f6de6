package lab

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// s3Backend keeps state in a bucket of the lab's account. With use_lockfile, an object beside it is the lock.
type s3Backend struct {
	cloud *aws.Cloud
	// role is the caller's, if its policies limit what it may do.
	role        string
	bucket, key string
	// Other workspaces keep their state at prefix/NAME/baseKey.
	prefix, baseKey string
	locks           bool
}

// s3Arguments are the backend's arguments that are modelled, or that make no difference here.
var s3Arguments = []string{
	"bucket", "key", "region", "use_lockfile", "workspace_key_prefix", "access_key", "secret_key", "token",
	"encrypt", "acl", "kms_key_id", "max_retries", "retry_mode", "allowed_account_ids", "forbidden_account_ids",
	"skip_credentials_validation", "skip_metadata_api_check", "skip_region_validation",
	"skip_requesting_account_id", "skip_s3_checksum", "use_path_style", "force_path_style",
}

// s3Unsimulated are the arguments that would make a difference.
var s3Unsimulated = []string{
	"dynamodb_table", "dynamodb_endpoint", "profile", "assume_role", "assume_role_with_web_identity", "endpoint",
	"endpoints", "iam_endpoint", "sts_endpoint", "sts_region", "shared_config_files", "shared_credentials_file",
	"shared_credentials_files", "sse_customer_key", "custom_ca_bundle", "ec2_metadata_service_endpoint",
	"ec2_metadata_service_endpoint_mode", "http_proxy", "https_proxy", "no_proxy", "insecure",
	"use_dualstack_endpoint", "use_fips_endpoint",
}

func (s *simulation) openS3(settings command.BackendSettings) (command.Backend, hcl.Diagnostics) {
	for _, name := range s3Unsimulated {
		if settings.Values[name] != nil {
			return nil, config.NotSimulated(settings.Place(), "the S3 backend's argument %s", name)
		}
	}
	caller := s.cloud.Identify(settings.Env.Vars)
	if settings.Text("access_key") != "" {
		caller = s.cloud.IdentifyKey(settings.Text("access_key"), settings.Text("secret_key"))
	}
	diags := settings.Allow(s3Arguments...)
	for _, name := range []string{"bucket", "key"} {
		if settings.Text(name) == "" {
			const detail = "The S3 backend needs %q, in its block or from -backend-config."
			diags = append(diags, config.Errorf(settings.Place(), "Missing Required Value", detail, name)...)
		}
	}
	region := cmp.Or(settings.Text("region"), settings.Env.Vars["AWS_REGION"], settings.Env.Vars["AWS_DEFAULT_REGION"])
	switch key := settings.Text("key"); {
	case diags.HasErrors():
		return nil, diags
	case strings.HasPrefix(key, "/") || strings.HasSuffix(key, "/"):
		return nil, config.Errorf(settings.Place(), "Invalid Value", `The key must not start or end with "/".`)
	case region == "":
		return nil, config.Errorf(settings.Place(), "Missing region value",
			`The S3 backend needs "region", or the environment variable AWS_REGION.`)
	case caller.ARN == "":
		return nil, config.Errorf(hcl.Range{}, "No valid credential sources found",
			"The S3 backend has no AWS credentials on this host. It needs them as early as init.")
	case !aws.AccountAllowed(settings.Values):
		return nil, config.Errorf(settings.Place(), "Invalid account ID", "AWS account ID not allowed: %s", aws.Account)
	}
	if bucket, err := s.cloud.Bucket(settings.Text("bucket")); err == nil && bucket.Attrs.String("region") != region {
		return nil, config.Errorf(settings.Place(), "Failed to get existing workspaces",
			"S3 answered 301: requested bucket from %q, actual location %q. The backend's region must be the bucket's.",
			region, bucket.Attrs.String("region"))
	}
	backend := &s3Backend{
		cloud:   s.cloud,
		role:    caller.Role,
		bucket:  settings.Text("bucket"),
		key:     settings.Text("key"),
		baseKey: settings.Text("key"),
		prefix:  cmp.Or(settings.Text("workspace_key_prefix"), "env:"),
		locks:   fmt.Sprint(settings.Values["use_lockfile"]) == "true",
	}
	if settings.Workspace != "default" {
		backend.key = path.Join(backend.prefix, settings.Workspace, backend.baseKey)
	}
	if _, err := backend.Workspaces(); settings.Init && err != nil {
		return nil, config.Errorf(hcl.Range{}, "Failed to get existing workspaces",
			"%s. The bucket must exist, and be readable, before init.", err)
	}
	return backend, nil
}

// permit asks the caller's role about an action on the bucket, or on one of its keys.
func (b *s3Backend) permit(action, key string) error {
	if b.role == "" {
		return nil
	}
	resource := path.Join("arn:aws:s3:::"+b.bucket, key)
	allowed, err := b.cloud.Allowed(b.role, action, resource)
	if halt, unknown := errors.AsType[*sim.Halt](err); unknown {
		return b.cloud.Sim.Stop(*halt)
	}
	if !allowed {
		return aws.Refuse("AccessDenied", "The role %s is not authorized to perform %s on %s", b.role, action, resource)
	}
	return nil
}

// get returns nil for a key that the bucket lacks.
func (b *s3Backend) get(key string) ([]byte, error) {
	if err := b.permit("s3:GetObject", key); err != nil {
		return nil, err
	}
	data, err := b.cloud.GetS3(b.bucket, key)
	if refusal, refused := errors.AsType[*aws.Error](err); refused && refusal.Code == "NoSuchKey" {
		return nil, nil
	}
	return data, err
}

func (b *s3Backend) put(key string, data []byte) error {
	err := b.permit("s3:PutObject", key)
	if err == nil {
		_, err = b.cloud.PutS3(b.bucket, key, data, "", aws.Attrs{"content_type": "application/json"})
	}
	return err
}

func (b *s3Backend) remove(key string) error {
	if err := b.permit("s3:DeleteObject", key); err != nil {
		return err
	}
	return b.cloud.DeleteS3(b.bucket, key)
}

func (b *s3Backend) Read() ([]byte, error) { return b.get(b.key) }

func (b *s3Backend) Write(state []byte) error { return b.put(b.key, state) }

func (b *s3Backend) Delete() error { return b.remove(b.key) }

// holder is nil while nobody holds the lock.
func (b *s3Backend) holder() (*command.LockInfo, error) {
	data, err := b.get(b.key + ".tflock")
	if data == nil {
		return nil, err
	}
	var holder command.LockInfo
	if err := json.Unmarshal(data, &holder); err != nil {
		return nil, fmt.Errorf("the lock file %s.tflock is damaged: %w", b.key, err)
	}
	return &holder, nil
}

func (b *s3Backend) Lock(info command.LockInfo) error {
	if !b.locks {
		return nil
	}
	holder, err := b.holder()
	if holder != nil {
		const reason = "operation error S3: PutObject, https response error StatusCode: 412, api error PreconditionFailed"
		return &command.LockedError{Holder: *holder, Reason: reason}
	}
	if err != nil {
		return err
	}
	info.Path = b.bucket + "/" + b.key
	data, err := json.Marshal(info)
	if err != nil {
		return err
	}
	return b.put(b.key+".tflock", data)
}

func (b *s3Backend) Unlock(id string) error {
	if !b.locks {
		return nil
	}
	switch holder, err := b.holder(); {
	case err != nil:
		return err
	case holder == nil:
		return errors.New("the state is not locked")
	case holder.ID != id:
		return &command.LockedError{
			Holder: *holder,
			Reason: fmt.Sprintf("lock ID %q does not match the existing lock", id),
		}
	}
	return b.remove(b.key + ".tflock")
}

func (b *s3Backend) Workspaces() ([]string, error) {
	if _, err := b.cloud.Bucket(b.bucket); err != nil {
		return nil, fmt.Errorf("S3 bucket %q does not exist", b.bucket)
	}
	var names []string
	for _, object := range b.cloud.Where("aws_s3_object", "bucket", b.bucket) {
		rest, prefixed := strings.CutPrefix(object.Attrs.String("key"), b.prefix+"/")
		if name, key, _ := strings.Cut(rest, "/"); prefixed && key == b.baseKey {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, b.permit("s3:ListBucket", "")
}
