package awsprovider

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var (
	iamName     = model.Matches(`^[\w+=,.@-]*$`, "hold only letters, digits and _+=,.@-")
	isPolicy    = model.All(model.Matches(`^\s*\{`, "be a JSON policy that begins with {"), model.JSON)
	statementID = regexp.MustCompile(`^[0-9A-Za-z]*$`)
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
	leftErr := json.Unmarshal([]byte(a), &left)
	rightErr := json.Unmarshal([]byte(b), &right)
	return leftErr == nil && rightErr == nil && canonical(left) == canonical(right)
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
			if !statementID.MatchString(sid) {
				return aws.Refuse("MalformedPolicyDocument",
					"Statement IDs (SID) must be alpha-numeric, and %q is not.", sid)
			}
			if sid != "" && taken[sid] {
				return aws.Refuse("MalformedPolicyDocument",
					"Statement IDs (SID) in a single policy must be unique, and %q is not.", sid)
			}
			taken[sid] = true
			for _, element := range append(elements, "Effect", "Action") {
				if !statement.Has(element) && !statement.Has("Not"+element) {
					return aws.Refuse("MalformedPolicyDocument",
						"Each statement of this policy must contain %s.", element)
				}
			}
		}
		return nil
	}
}
