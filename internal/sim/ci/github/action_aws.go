package github

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

func (u *use) configureCredentials() int {
	region := u.input("aws-region")
	role := u.input("role-to-assume")
	key := u.input("aws-access-key-id")
	secret := u.input("aws-secret-access-key")
	exported := map[string]string{"AWS_REGION": region, "AWS_DEFAULT_REGION": region}
	if key != "" {
		if secret == "" {
			return u.fail("'aws-secret-access-key' must be provided if 'aws-access-key-id' is provided")
		}
		exported["AWS_ACCESS_KEY_ID"] = key
		exported["AWS_SECRET_ACCESS_KEY"] = secret
	}
	byToken := role != "" && key == "" && !u.flag("role-chaining") && u.permission("id-token") == workflow.Write
	if !byToken && u.Cloud.Identify(merged(u.vars, exported)).ARN == "" {
		if role != "" {
			u.logf("To sign in with OIDC the job needs the permission id-token: write, which a pull request from a fork never has.")
		}
		return u.fail("Credentials could not be loaded, please check your action inputs: Could not load credentials from any providers")
	}
	if role != "" {
		if !strings.HasPrefix(role, "arn:") && !byToken {
			role = aws.ARN("iam", "", "role/"+role)
		}
		if refusal := u.assumeRole(role, byToken); refusal != "" {
			return u.fail("%s", refusal)
		}
		maps.Copy(exported, u.Cloud.IssueCredentials(role))
		u.job.Role = role
		u.logf("Authenticated as the role %s", path.Base(role))
	}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		u.mask(exported[name])
	}
	maps.Copy(u.env, exported)
	u.setOutput("aws-account-id", aws.Account)
	return 0
}

// assumeRole says why STS would refuse the role, or returns "".
func (u *use) assumeRole(roleARN string, byToken bool) string {
	var policy string
	if role := u.Cloud.First("aws_iam_role", "arn", roleARN); role != nil {
		policy = role.Attrs.String("assume_role_policy")
	}
	if byToken {
		return u.assumeWithToken(policy)
	}
	call := stsCall{
		action:        "sts:AssumeRole",
		principalType: "AWS",
		principals:    []string{aws.Account, aws.ARN("iam", "", "root"), aws.ARN("iam", "", "user/"+learner)},
	}
	if !trusts(u.sim, policy, call) {
		return "could not assume role with user credentials: not authorized to perform sts:AssumeRole on " + roleARN
	}
	return ""
}

func (u *use) assumeWithToken(policy string) string {
	const refused = "Could not assume role with OIDC: "
	audience := u.input("audience")
	u.logf("Assuming role with OIDC. The token's sub is %s, and its aud is %s.", u.subject(), audience)
	issuer := u.Cloud.First("aws_iam_openid_connect_provider", "arn", aws.ARN("iam", "", "oidc-provider/"+tokenIssuer))
	if issuer == nil {
		return refused + "No OpenIDConnect provider found in your account for https://" + tokenIssuer
	}
	if !slices.Contains(issuer.Attrs.Strings("client_id_list"), audience) {
		return refused + "Incorrect token audience"
	}
	call := stsCall{
		action:        "sts:AssumeRoleWithWebIdentity",
		principalType: "Federated",
		principals:    []string{issuer.Attrs.String("arn")},
		claims:        u.claims(audience),
	}
	if !trusts(u.sim, policy, call) {
		return refused + "Not authorized to perform sts:AssumeRoleWithWebIdentity"
	}
	return ""
}

const tokenIssuer = "token.actions.githubusercontent.com"

// subject is the sub claim of the job's OIDC token.
func (x *execution) subject() string {
	repository := "repo:" + x.name()
	switch {
	case x.job.Environment != "":
		return repository + ":environment:" + x.job.Environment
	case x.run.Trigger.Pull != nil:
		return repository + ":pull_request"
	}
	return repository + ":ref:" + x.run.Trigger.Ref
}

// claims holds what a trust policy can test, by condition key. A claim that the token lacks is empty.
func (x *execution) claims(audience string) map[string]string {
	return map[string]string{
		tokenIssuer + ":sub":         x.subject(),
		tokenIssuer + ":aud":         audience,
		tokenIssuer + ":repository":  x.name(),
		tokenIssuer + ":ref":         x.run.Trigger.Ref,
		tokenIssuer + ":environment": x.job.Environment,
		tokenIssuer + ":workflow":    x.run.Workflow,
	}
}
