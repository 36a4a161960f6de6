package awsprovider

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const (
	roleType, rolePolicyType, attachmentType = "aws_iam_role", "aws_iam_role_policy", "aws_iam_role_policy_attachment"

	entityExists = "EntityAlreadyExists"
)

var (
	needsRole   = need{"role", roleType, "NoSuchEntity"}
	iamName     = model.Matches(`^[\w+=,.@-]*$`, "hold only letters, digits and _+=,.@-")
	statementID = model.Matches(`^[0-9A-Za-z]*$`, "")
	isPolicy    = model.All(model.Matches(`^\s*\{`, "be a JSON policy that begins with {"), model.JSON)
)

// withPolicy adds the rules of an argument that holds a policy document.
func withPolicy(argument string, rules model.Rules) model.Rules {
	rules.Normal = map[string]func(string) string{argument: model.NormalJSON}
	rules.Same = map[string]func(a, b string) bool{argument: samePolicy}
	rules.Checks = maps.Collect(maps.All(rules.Checks))
	if rules.Checks[argument] == nil {
		rules.Checks[argument] = isPolicy
	}
	return rules
}

// samePolicy compares documents as IAM does: order does not matter, nor does a list around one value.
func samePolicy(a, b string) bool {
	var left, right any
	return json.Unmarshal([]byte(a), &left) == nil && json.Unmarshal([]byte(b), &right) == nil && canonical(left) == canonical(right)
}

func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, canonical(element))
		}
		if len(parts) == 1 {
			return parts[0]
		}
	case map[string]any:
		for key, element := range value {
			if element != "" {
				parts = append(parts, key+":"+canonical(element))
			}
		}
	default:
		text, _ := json.Marshal(value)
		return string(text)
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

// checkStatements refuses a document in which a statement lacks any of the elements, or their Not forms,
// or has a Sid that IAM does not take.
func checkStatements(argument string, elements ...string) func(*op) error {
	return func(o *op) error {
		statements := aws.Statements(o.Values.String(argument))
		if len(statements) == 0 {
			return aws.Refuse("MalformedPolicyDocument", "Syntax errors in policy: it has no Statement.")
		}
		taken := map[string]bool{}
		for _, statement := range statements {
			sid := statement.String("Sid")
			if statementID("", sid) != "" {
				return aws.Refuse("MalformedPolicyDocument", "Statement IDs (SID) must be alpha-numeric, and %q is not.", sid)
			}
			if sid != "" && taken[sid] {
				return aws.Refuse("MalformedPolicyDocument", "Statement IDs (SID) in a single policy must be unique, and %q is not.", sid)
			}
			taken[sid] = true
			for _, element := range append(elements, "Effect", "Action") {
				if !statement.Has(element) && !statement.Has("Not"+element) {
					return aws.Refuse("MalformedPolicyDocument", "Each statement of this policy must contain %s.", element)
				}
			}
		}
		return nil
	}
}

func identities() map[string]*resource {
	return map[string]*resource{
		roleType: role(), rolePolicyType: rolePolicy(), attachmentType: policyAttachment(),
		"aws_iam_policy": {
			Rules:  withPolicy("policy", model.Rules{Defaults: values{"path": "/"}, Replace: "description name path", Checks: checks{"name": iamName}}),
			global: true, id: "$arn", arn: "iam::$account:policy$path$name", name: "name", taken: entityExists, given: values{"policy_id": "ANPA$upper"},
			usedBy: []use{{attachmentType, "policy_arn"}}, inUse: "DeleteConflict", check: checkStatements("policy", "Resource"),
			read: func(o *op, policy *aws.Object) {
				o.Values.Set("attachment_count", len(where(o, attachmentType, "policy_arn", policy.ID)))
			},
		},
		"aws_iam_instance_profile": {
			Rules:  model.Rules{Defaults: values{"path": "/"}, Replace: "name path", Checks: checks{"name": iamName}},
			global: true, id: "$name", arn: "iam::$account:instance-profile$path$name", name: "name", taken: entityExists,
			given: values{"create_date": "$now", "unique_id": "AIPA$upper"}, needs: []need{needsRole},
		},
		"aws_iam_openid_connect_provider": {
			Rules: model.Rules{
				Replace: "url", Checks: checks{"url": model.Matches(`^https://[^?]+$`, "begin with https:// and have no query"), "thumbprint_list": model.Length(40, 40)},
				Same: map[string]func(a, b string) bool{"url": func(prior, config string) bool { return "https://"+prior == config }},
			},
			global: true, id: "$arn", arn: "iam::$account:oidc-provider/$url", taken: entityExists,
			// IAM reports the address without its scheme.
			check: func(o *op) error {
				o.Values["url"] = strings.TrimPrefix(o.Values.String("url"), "https://")
				return nil
			},
		},
	}
}

func role() *resource {
	return &resource{
		Rules: withPolicy("assume_role_policy", model.Rules{
			Defaults: values{"force_detach_policies": false, "max_session_duration": 3600, "path": "/"},
			Replace:  "name path", ComputedBlocks: "inline_policy",
			Checks: checks{
				"name": model.All(model.Length(0, 64), iamName), "name_prefix": model.Length(0, 38),
				"max_session_duration": model.Between(3600, 43200), "managed_policy_arns": isARN, "permissions_boundary": isARN,
			},
		}),
		global: true, id: "$name", arn: "iam::$account:role$path$name", name: "name", taken: entityExists,
		given: values{"create_date": "$now", "unique_id": "AROA$upper"}, local: "force_detach_policies", lacking: "permissions_boundary",
		owns:  []use{{rolePolicyType, "role"}, {attachmentType, "role"}},
		check: checkStatements("assume_role_policy", "Principal"), stored: claimPolicies,
		read: func(o *op, role *aws.Object) {
			inline := []values{}
			arns := []string{}
			for _, policy := range where(o, rolePolicyType, "role", role.ID) {
				inline = append(inline, policy.Attrs.Pick("name", "policy"))
			}
			for _, attachment := range where(o, attachmentType, "role", role.ID) {
				arns = append(arns, attachment.Attrs.String("policy_arn"))
			}
			o.Values.Merge(values{"inline_policy": inline, "managed_policy_arns": arns})
		},
	}
}

// claimPolicies makes a role's policies exactly those that its own block lists, if it lists any.
func claimPolicies(o *op, role *aws.Object) error {
	var attached []values
	for _, arn := range o.Config.Strings("managed_policy_arns") {
		attached = append(attached, values{"name": arn, "policy_arn": arn})
	}
	claim := func(typeName, separator string, policies []values) error {
		err := removeEach(o, where(o, typeName, "role", role.ID))
		for _, policy := range policies {
			if err == nil && policy.Has("name") {
				id := role.ID + separator + policy.String("name")
				_, err = o.Client.Put(aws.Object{Type: typeName, ID: id, Address: o.Address, Attrs: policy.With(values{"role": role.ID})})
			}
		}
		return err
	}
	if o.Config["managed_policy_arns"] != nil {
		if err := claim(attachmentType, "/", attached); err != nil {
			return err
		}
	}
	if o.Config.Has("inline_policy") {
		return claim(rolePolicyType, ":", o.Config.Blocks("inline_policy"))
	}
	return nil
}

func rolePolicy() *resource {
	rules := withPolicy("policy", model.Rules{Replace: "name role", Checks: checks{"name": iamName, "role": iamName}})
	// This one keeps Version first, which an older part of IAM demands.
	rules.Normal["policy"] = func(text string) string {
		var elements map[string]json.RawMessage
		normal := model.NormalJSON(text)
		if json.Unmarshal([]byte(normal), &elements) != nil || elements["Version"] == nil || len(elements) == 1 {
			return normal
		}
		version := string(elements["Version"])
		delete(elements, "Version")
		rest, _ := json.Marshal(elements)
		return `{"Version":` + version + "," + string(bytes.TrimPrefix(rest, []byte("{")))
	}
	return &resource{Rules: rules, global: true, id: "$role:$name", name: "name", needs: []need{needsRole}, check: checkStatements("policy", "Resource")}
}

func policyAttachment() *resource {
	return &resource{
		Rules:  model.Rules{Replace: "*", Checks: checks{"policy_arn": isARN}},
		global: true, id: "$role/$policy_arn", needs: []need{needsRole},
		check: func(o *op) error {
			if arn := o.Values.String("policy_arn"); !strings.HasPrefix(arn, aws.ManagedPrefix) && find(o, "aws_iam_policy", arn) == nil {
				return aws.Refuse("NoSuchEntity", "Policy %s does not exist or is not attachable.", arn)
			}
			return nil
		},
	}
}
