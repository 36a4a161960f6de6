package github

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

const tokenIssuer = "token.actions.githubusercontent.com"

// configureCredentials is aws-actions/configure-aws-credentials.
func (u *use) configureCredentials() int {
	region := u.with["aws-region"]
	role := u.with["role-to-assume"]
	exported := map[string]string{"AWS_REGION": region, "AWS_DEFAULT_REGION": region}
	key := u.with["aws-access-key-id"]
	secret := u.with["aws-secret-access-key"]
	if key != "" {
		exported["AWS_ACCESS_KEY_ID"], exported["AWS_SECRET_ACCESS_KEY"] = key, secret
	}
	byToken := role != "" && key == "" && !u.flag("role-chaining", false) && u.permission("id-token") == "write"
	switch {
	case region == "":
		return u.fail("Input required and not supplied: aws-region")
	case key != "" && secret == "":
		return u.fail("'aws-secret-access-key' must be provided if 'aws-access-key-id' is provided")
	case !byToken && u.Cloud.Identify(merged(u.vars, exported)).ARN == "":
		if role != "" {
			u.say("To sign in with OIDC the job needs the permission id-token: write, which a pull request from a fork never has.")
		}
		return u.fail("Credentials could not be loaded, please check your action inputs: Could not load credentials from any providers")
	}
	if role != "" {
		if !strings.HasPrefix(role, "arn:") && !byToken {
			role = aws.ARN("iam", "", "role/"+role)
		}
		if err := u.assume(role, byToken); err != nil {
			return u.fail("%v", err)
		}
		maps.Copy(exported, u.Cloud.IssueCredentials(role))
		u.job.Role = role
		u.say("Authenticated as the role %s", path.Base(role))
	}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		u.mask(exported[name])
	}
	maps.Copy(u.env, exported)
	u.step.Outputs["aws-account-id"] = aws.Account
	return 0
}

// subject is the sub claim of the job's OIDC token.
func (x *execution) subject() string {
	switch repository := "repo:" + x.name(); {
	case x.job.Environment != "":
		return repository + ":environment:" + x.job.Environment
	case x.run.Trigger.Pull != nil:
		return repository + ":pull_request"
	default:
		return repository + ":ref:" + x.run.Trigger.Ref
	}
}

// claims holds what a trust policy can test, by condition key. A claim that the token lacks is empty.
func (x *execution) claims(audience string) map[string]string {
	claims := map[string]string{}
	for name, value := range map[string]string{
		"sub": x.subject(), "aud": audience, "repository": x.name(), "ref": x.run.Trigger.Ref, "environment": x.job.Environment, "workflow": x.run.Workflow,
	} {
		claims[tokenIssuer+":"+name] = value
	}
	return claims
}

// assume says why STS would refuse the role, or returns nil.
func (u *use) assume(roleARN string, byToken bool) error {
	var policy string
	if role := u.Cloud.First("aws_iam_role", "arn", roleARN); role != nil {
		policy = role.Attrs.String("assume_role_policy")
	}
	if !byToken {
		account := []string{aws.Account, aws.ARN("iam", "", "root"), aws.ARN("iam", "", "user/"+person)}
		if !trusts(u.sim, policy, attempt{action: "sts:AssumeRole", kind: "AWS", principals: account}) {
			return errors.New("could not assume role with user credentials: not authorized to perform sts:AssumeRole on " + roleARN)
		}
		return nil
	}
	audience := cmp.Or(u.with["audience"], "sts.amazonaws.com")
	u.say("Assuming role with OIDC. The token's sub is %s, and its aud is %s.", u.subject(), audience)
	issuer := u.Cloud.First("aws_iam_openid_connect_provider", "arn", aws.ARN("iam", "", "oidc-provider/"+tokenIssuer))
	reason := "Not authorized to perform sts:AssumeRoleWithWebIdentity"
	switch {
	case issuer == nil:
		reason = "No OpenIDConnect provider found in your account for https://" + tokenIssuer
	case !slices.Contains(issuer.Attrs.Strings("client_id_list"), audience):
		reason = "Incorrect token audience"
	case trusts(u.sim, policy, attempt{
		action: "sts:AssumeRoleWithWebIdentity", kind: "Federated", principals: []string{issuer.Attrs.String("arn")},
		claims: u.claims(audience),
	}):
		return nil
	}
	return fmt.Errorf("%s: %s", "Could not assume role with OIDC", reason)
}

// attempt is a call to STS, as a trust policy sees it.
type attempt struct {
	action, kind string
	principals   []string
	claims       map[string]string
}

func trusts(s *sim.Sim, document string, call attempt) bool {
	allowed := false
	for _, statement := range aws.Statements(document) {
		if statement.Has("NotAction") || statement.Has("NotPrincipal") {
			s.NotSimulated("NotAction and NotPrincipal in a trust policy")
		}
		named := statement.String("Principal") == "*" || slices.ContainsFunc(statement.Map("Principal").Strings(call.kind), func(principal string) bool {
			return principal == "*" || slices.Contains(call.principals, principal)
		})
		covered := slices.ContainsFunc(statement.Strings("Action"), func(action string) bool { return aws.Like(strings.ToLower(action), strings.ToLower(call.action)) })
		if !named || !covered || !conditionsHold(s, statement.Map("Condition"), call.claims) {
			continue
		}
		if statement.String("Effect") == "Deny" {
			return false
		}
		allowed = true
	}
	return allowed
}

func conditionsHold(s *sim.Sim, conditions aws.Attrs, claims map[string]string) bool {
	for _, operator := range conditions.Keys() {
		// A claim has one value, so the set prefixes matter only when it is absent.
		plain := strings.NewReplacer("ForAnyValue:", "", "ForAllValues:", "", "IfExists", "", "Not", "").Replace(operator)
		matches := map[string]func(wanted, claim string) bool{
			"StringEquals": func(wanted, claim string) bool { return wanted == claim }, "StringEqualsIgnoreCase": strings.EqualFold, "StringLike": aws.Like,
		}[plain]
		for _, key := range conditions.Map(operator).Keys() {
			claim, known := claims[strings.ToLower(key)]
			if matches == nil || !known {
				s.NotSimulated("the trust condition %s on %s", operator, key)
				return false
			}
			negated := strings.Contains(operator, "Not")
			holds := slices.ContainsFunc(conditions.Map(operator).Strings(key), func(wanted string) bool { return matches(wanted, claim) }) != negated
			if claim == "" {
				holds = strings.HasSuffix(operator, "IfExists") || strings.HasPrefix(operator, "ForAllValues:") || negated && !strings.HasPrefix(operator, "ForAnyValue:")
			}
			if !holds {
				return false
			}
		}
	}
	return true
}
