package awsprovider

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSSMDocument = awsType{
	name: "aws_ssm_document",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"document_format": "JSON"},
			Replace:  []string{"name", "document_type"},
			Same:     map[string]func(a, b string) bool{"content": model.SameJSON},
			Checks: checks{
				"document_format": model.OneOf("YAML", "JSON", "TEXT"),
				"name":            model.Matches(`^[0-9A-Za-z_.-]{3,128}$`, "be 3 to 128 letters, digits and _.-"),
			},
		},
		id:  "$name",
		arn: "arn:aws:ssm:$region:$account:document/$name",
		reported: values{
			"created_date":   template("$now"),
			"hash_type":      "Sha256",
			"owner":          template("$account"),
			"status":         "Active",
			"platform_types": []string{"Linux", "MacOS"},
		},
		duplicateCode: "DocumentAlreadyExists",
		plan:          planDocument,
		check:         checkDocument,
	},
}

func planDocument(o *op) error {
	if o.Changed("content") {
		o.Forget("default_version", "document_version", "hash", "latest_version", "parameter")
	}
	return nil
}

func checkDocument(o *op) error {
	var content map[string]any
	err := yaml.Unmarshal([]byte(o.Values.String("content")), &content)
	if err != nil || content["schemaVersion"] == nil {
		return aws.Refuse("InvalidDocumentContent",
			"The content must be well-formed %s with a schemaVersion.", o.Values.String("document_format"))
	}
	version := strconv.Itoa(o.Prior.Int("latest_version") + 1)
	sum := sha256.Sum256([]byte(o.Values.String("content")))
	o.Values.Fill(values{
		"default_version":  version,
		"document_version": version,
		"latest_version":   version,
		"hash":             hex.EncodeToString(sum[:]),
		"schema_version":   values(content).String("schemaVersion"),
		"description":      values(content).String("description"),
	})
	return nil
}
