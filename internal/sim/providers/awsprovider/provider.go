// Package awsprovider is the AWS provider. Every type has its real schema. The modelled ones also have the
// real defaults, checks and reasons to replace, and act on an aws.Cloud.
//
// All that is declared about a type is one awsType, in the file named after it. The account and
// the aws command get their share of that from Types and Listings.
package awsprovider

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/providers/schemas"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// Source is the provider's address in a registry.
const Source = "registry.terraform.io/hashicorp/aws"

// versions is what init can choose from. All behave as the last does, so none is older than
// 4.7, where a change of user data took its present meaning.
var versions = []string{
	"4.16.0", "4.67.0", "5.0.0", "5.31.0", "5.82.2", "5.100.0", "6.0.0", "6.14.1", "6.28.0", "6.45.0", "6.46.0",
}

// Register adds the provider to registry. With a nil account it has schemas and validates, and
// cannot be configured.
func Register(registry provider.Registry, account *aws.Cloud) {
	bound := *unbound
	bound.Connect = func(env provider.Env, config attrs.Map) (*session, error) { return connect(account, env, config) }
	registry[Source] = provider.Release{Provider: &bound, Versions: versions, Retired: retired}
}

// unbound is the provider without an account. Every lab shares its models and schemas.
var unbound = newProvider()

func newProvider() *model.Provider[*session] {
	p := &model.Provider[*session]{
		Source: schemas.Generated("aws"),
		Config: model.Rules{
			SDK:       true,
			Checks:    checks{"assume_role.role_arn": isARN},
			Conflicts: [][]string{{"allowed_account_ids", "forbidden_account_ids"}},
		},
		Resources: map[string]*typeModel{},
		Data:      map[string]*typeModel{},
		Other:     unmodelled(),
	}
	for _, t := range awsTypes {
		if t.resource != nil {
			p.Resources[t.name] = t.resource.compile(t)
		}
		if t.alias != "" {
			p.Resources[t.alias] = p.Resources[t.name]
		}
		for name, source := range t.dataSources {
			p.Data[name] = source.compile(t.name)
		}
	}
	return p
}

type (
	typeModel = model.Type[*session]
	op        = model.Op[*session]
	values    = attrs.Map
	checks    = map[string]model.Check
)

// session is one provider block, configured.
type session struct {
	*aws.Cloud
	caller      aws.Caller
	defaultTags values
	ignoreTags  values
}

func connect(account *aws.Cloud, env provider.Env, config values) (*session, error) {
	if account == nil {
		return nil, model.NotSimulated("AWS outside a lab")
	}
	caller := account.Identify(env.Vars)
	if config.String("access_key") != "" && config.String("secret_key") != "" {
		given := account.IdentifyKey(config.String("access_key"), config.String("secret_key"))
		caller.ARN = given.ARN
		caller.Role = given.Role
	}
	if config.Has("assume_role_with_web_identity") {
		return nil, model.NotSimulated("assume_role_with_web_identity in a provider block")
	}
	if caller.ARN == "" {
		return nil, model.Faultf("", "No valid credential sources found",
			"The provider found no keys in its block or the environment, no profile and no instance role. "+
				"On a runner, sign in to AWS in an earlier step.")
	}
	for _, role := range config.Blocks("assume_role") {
		if arn := role.String("role_arn"); strings.HasPrefix(arn, aws.ARN("iam", "", "role/")) {
			caller.Assume(path.Base(arn), cmp.Or(role.String("session_name"), "terraform"))
		} else if arn != "" {
			return nil, model.NotSimulated("a role in another account than %s", aws.Account)
		}
	}
	caller.Region = cmp.Or(config.String("region"), caller.Region)
	if caller.Region == "" && config["region"] != attrs.Unknown {
		return nil, model.Faultf("", "invalid AWS Region:",
			"No region is set. Add region to the provider block, or set AWS_REGION.")
	}
	if err := checkRegion(caller.Region); caller.Region != "" && err != nil {
		return nil, err
	}
	if !aws.AccountAllowed(config) {
		return nil, model.Faultf("", "AWS account ID not allowed: "+aws.Account,
			"The provider block rules out the account that these credentials belong to.")
	}
	return &session{
		Cloud:       account,
		caller:      caller,
		defaultTags: config.Block("default_tags"),
		ignoreTags:  config.Block("ignore_tags"),
	}, nil
}

var regionName = regexp.MustCompile(
	`^(us|eu|ap|sa|ca|me|af|il|mx|cn)(-gov)?-(north|south|east|west|central|northeast|northwest|southeast)-\d$`)

func checkRegion(name string) error {
	switch {
	case aws.FindRegion(name) != nil:
		return nil
	case regionName.MatchString(name):
		return model.NotSimulated("the region %s", name)
	}
	return model.Faultf("", "invalid AWS Region: "+name,
		"A region's name looks like us-east-1. With a letter after it, it is an availability zone.")
}
