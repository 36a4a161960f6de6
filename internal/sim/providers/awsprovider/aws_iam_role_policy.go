package awsprovider

import (
	"bytes"
	"encoding/json"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMRolePolicy = awsType{
	name: "aws_iam_role_policy",
	resource: &resource{
		Rules:  rolePolicyRules(),
		global: true,
		id:     "$role:$name",
		name:   "name",
		needs:  []need{{argument: "role", typeName: "aws_iam_role"}},
		check:  checkStatements("policy", "Resource"),
	},
}

func rolePolicyRules() model.Rules {
	rules := withPolicy("policy", model.Rules{
		Replace: []string{"name", "role"},
		Checks:  checks{"name": iamName, "role": iamName},
	})
	rules.Normal["policy"] = versionFirst
	return rules
}

// versionFirst is model.NormalJSON, but with Version first, which an older part of IAM demands.
func versionFirst(text string) string {
	var elements map[string]json.RawMessage
	normal := model.NormalJSON(text)
	if err := json.Unmarshal([]byte(normal), &elements); err != nil || elements["Version"] == nil || len(elements) == 1 {
		return normal
	}
	version := string(elements["Version"])
	delete(elements, "Version")
	rest, _ := json.Marshal(elements)
	return `{"Version":` + version + "," + string(bytes.TrimPrefix(rest, []byte("{")))
}
