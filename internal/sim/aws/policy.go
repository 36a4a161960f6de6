package aws

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// ManagedPrefix begins the ARN of each policy that AWS manages.
const ManagedPrefix = "arn:aws:iam::aws:policy/"

// managed holds, for the AWS managed policies that the lab knows, the actions that they allow on
// every resource. It covers only the services whose permissions the lab checks.
var managed = map[string][]string{
	"AdministratorAccess": {"*"},
	"PowerUserAccess":     {"s3:*", "ssm:*", "secretsmanager:*"},
	"ReadOnlyAccess": {
		"s3:Get*", "s3:List*", "ssm:Get*", "ssm:Describe*", "ssm:List*", "secretsmanager:Describe*",
		"secretsmanager:List*",
	},
	"AmazonS3FullAccess":      {"s3:*"},
	"AmazonS3ReadOnlyAccess":  {"s3:Get*", "s3:List*", "s3:Describe*"},
	"AmazonSSMFullAccess":     {"ssm:*"},
	"AmazonSSMReadOnlyAccess": {"ssm:Get*", "ssm:Describe*", "ssm:List*"},
	"AmazonSSMManagedInstanceCore": {
		"ssm:GetParameter", "ssm:GetParameters", "ssm:GetDocument", "ssm:DescribeDocument",
		"ssm:DescribeAssociation", "ssm:ListAssociations", "ssm:UpdateInstanceInformation", "ssmmessages:*",
		"ec2messages:*",
	},
	"SecretsManagerReadWrite":                  {"secretsmanager:*"},
	"AmazonEC2ReadOnlyAccess":                  {},
	"AmazonEC2FullAccess":                      {},
	"AmazonEC2ContainerRegistryReadOnly":       {},
	"service-role/AWSLambdaBasicExecutionRole": {},
}

// Statements lists the statements of a policy document, or none if it is not one.
func Statements(document string) []Attrs {
	var parsed Attrs
	if json.Unmarshal([]byte(document), &parsed) != nil {
		return nil
	}
	return parsed.Blocks("Statement")
}

// Allowed reports whether a role's own policies let it do action on a resource. The error is a
// *sim.Halt when the answer rests on a condition, or on a managed policy that the lab lacks.
func (c *Cloud) Allowed(role, action, resource string) (bool, error) {
	statements, unknown := c.statementsOf(role)
	allowed := false
	for _, statement := range statements {
		if !covers(statement, "Action", action) || !covers(statement, "Resource", resource) {
			continue
		}
		denies := statement.String("Effect") == "Deny"
		switch {
		case statement.Has("Condition") && denies:
			return false, &sim.Halt{Kind: sim.Unsupported, What: "a Condition in a policy of the role " + role}
		case statement.Has("Condition"):
			unknown = "a Condition in a policy of the role " + role
		case denies:
			return false, nil
		default:
			allowed = true
		}
	}
	if !allowed && unknown != "" {
		return false, &sim.Halt{Kind: sim.Unsupported, What: unknown}
	}
	return allowed, nil
}

func (c *Cloud) statementsOf(role string) (statements []Attrs, unknown string) {
	for _, inline := range c.Where("aws_iam_role_policy", "role", role) {
		statements = append(statements, Statements(inline.Attrs.String("policy"))...)
	}
	for _, attachment := range c.Where("aws_iam_role_policy_attachment", "role", role) {
		arn := attachment.Attrs.String("policy_arn")
		if policy := c.Get("aws_iam_policy", arn); policy != nil {
			statements = append(statements, Statements(policy.Attrs.String("policy"))...)
		} else if actions, known := managed[strings.TrimPrefix(arn, ManagedPrefix)]; known {
			statements = append(statements, Attrs{}.With(Attrs{"Action": actions, "Resource": "*"}))
		} else {
			unknown = "what the managed policy " + arn + " allows"
		}
	}
	return statements, unknown
}

func covers(statement Attrs, element, value string) bool {
	matches := func(pattern string) bool {
		return Like(pattern, value) || element == "Action" && Like(strings.ToLower(pattern), strings.ToLower(value))
	}
	if statement.Has("Not" + element) {
		return !slices.ContainsFunc(statement.Strings("Not"+element), matches)
	}
	return slices.ContainsFunc(statement.Strings(element), matches)
}

// Like reports whether text fits a pattern in which * and ? are wildcards, as in policies and filters.
func Like(pattern, text string) bool {
	matched, _ := path.Match(plainPattern.Replace(pattern), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// plainPattern hides from path.Match what only it finds special: slashes, brackets and escapes.
var plainPattern = strings.NewReplacer("/", "\x00", "[", `\[`, `\`, `\\`)
