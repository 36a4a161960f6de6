package awsprovider

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func systemsManager() map[string]*resource {
	return map[string]*resource{"aws_ssm_parameter": parameter(), "aws_ssm_document": document(), "aws_ssm_association": association()}
}

func parameter() *resource {
	return &resource{
		Rules: model.Rules{
			Replace:    "name data_type",
			Checks:     checks{"type": model.OneOf("String StringList SecureString"), "tier": model.OneOf("Standard Advanced Intelligent-Tiering")},
			ExactlyOne: []string{"insecure_value value value_wo"}, Together: []string{"value_wo value_wo_version", "value_wo_version value_wo"},
		},
		id: "$name", given: values{"data_type": "text", "tier": "Standard"}, local: "overwrite value_wo_version",
		plan: func(o *op) error {
			if o.Changed("value", "value_wo_version", "description") {
				o.Forget("version")
			}
			if o.Changed("insecure_value") && o.Prior.String("value") != "" {
				o.Forget("value")
			}
			return nil
		},
		check: checkParameter,
		conflict: func(o *op) error {
			existing := find(o, o.Type, o.Values.String("name"))
			if existing == nil {
				o.Values.Set("version", 1)
				return nil
			}
			if o.Prior == nil && !o.Values.Bool("overwrite") {
				return aws.Refuse("ParameterAlreadyExists", "The parameter already exists. Import it, or set overwrite = true.")
			}
			if o.Prior == nil || changedBesides(o, "tags tags_all overwrite") {
				o.Values.Set("version", existing.Attrs.Int("version")+1)
			}
			return nil
		},
		// The cloud keeps one value, which the state shows under the argument that set it.
		read: func(o *op, parameter *aws.Object) {
			delete(o.Values, "insecure_value")
			switch {
			case o.Values.Has("value_wo_version"):
				o.Values["value"] = ""
			case o.Config.Has("insecure_value") || o.Config == nil && o.Prior.String("insecure_value") != "":
				o.Values.Merge(values{"insecure_value": parameter.Attrs["value"], "value": nil})
			}
		},
	}
}

func checkParameter(o *op) error {
	name := o.Values.String("name")
	value := cmp.Or(o.Config.String("value"), o.Config.String("insecure_value"), o.Config.String("value_wo"))
	if err := aws.CheckParameter(o.Values.With(values{"value": value})); err != nil {
		return err
	}
	if o.Values.String("type") == "SecureString" {
		o.Values.Fill(values{"key_id": "alias/aws/ssm"})
	}
	if o.Prior == nil || o.Changed("insecure_value", "value_wo_version") {
		o.Values["value"] = value
	}
	o.Values.Fill(values{"arn": aws.ParameterARN(region(o), name), "has_value_wo": o.Config.Has("value_wo")})
	return nil
}

func document() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"document_format": "JSON"}, Replace: "name document_type", Same: map[string]func(a, b string) bool{"content": model.SameJSON},
			Checks: checks{"document_format": model.OneOf("YAML JSON TEXT"), "name": model.Matches(`^[0-9A-Za-z_.-]{3,128}$`, "be 3 to 128 letters, digits and _.-")},
		},
		id: "$name", arn: "ssm:$region:$account:document/$name", taken: "DocumentAlreadyExists",
		given: values{"created_date": "$now", "hash_type": "Sha256", "owner": "$account", "status": "Active", "platform_types": []string{"Linux", "MacOS"}},
		plan: func(o *op) error {
			if o.Changed("content") {
				o.Forget("default_version", "document_version", "hash", "latest_version", "parameter")
			}
			return nil
		},
		check: func(o *op) error {
			var content map[string]any
			if err := yaml.Unmarshal([]byte(o.Values.String("content")), &content); err != nil || content["schemaVersion"] == nil {
				return aws.Refuse("InvalidDocumentContent", "The content must be well-formed %s with a schemaVersion.", o.Values.String("document_format"))
			}
			version := strconv.Itoa(o.Prior.Int("latest_version") + 1)
			sum := sha256.Sum256([]byte(o.Values.String("content")))
			o.Values.Fill(values{
				"default_version": version, "document_version": version, "latest_version": version, "hash": hex.EncodeToString(sum[:]),
				"schema_version": values(content).String("schemaVersion"), "description": values(content).String("description"),
			})
			return nil
		},
	}
}

func association() *resource {
	return &resource{
		Rules: model.Rules{Defaults: values{"apply_only_at_cron_interval": false}, Replace: "name", ComputedBlocks: "targets"},
		arn:   "ssm:$region:$account:association/$id", given: values{"association_id": "$id", "document_version": "$$DEFAULT"},
		local: "wait_for_success_timeout_seconds",
		check: func(o *op) error {
			o.Values.Fill(values{"id": o.Sim.UUID()})
			if name := o.Values.String("name"); !strings.HasPrefix(name, "AWS") && !strings.HasPrefix(name, "Amazon") && find(o, "aws_ssm_document", name) == nil {
				return aws.Refuse("InvalidDocument", "The document %s does not exist.", name)
			}
			return nil
		},
	}
}
