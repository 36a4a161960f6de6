// Package awsprovider is the AWS provider. Every type has its real schema. The modelled ones also have the
// real defaults, checks and reasons to replace, and act on a cloud.Cloud.
package awsprovider

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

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
var versions = strings.Fields("4.16.0 4.67.0 5.0.0 5.31.0 5.82.2 5.100.0 6.0.0 6.14.1 6.28.0 6.45.0 6.46.0")

// Register adds the provider to registry. With a nil account it has schemas and validates, and
// cannot be configured.
func Register(registry provider.Registry, account *aws.Cloud) {
	bound := *shared()
	bound.Connect = func(env provider.Env, config attrs.Map) (*session, error) { return connect(account, env, config) }
	registry[Source] = provider.Release{Provider: &bound, Versions: versions, Retired: retired}
}

type (
	op     = model.Op[*session]
	values = attrs.Map
	checks = map[string]model.Check
)

var shared = sync.OnceValue(func() *model.Provider[*session] {
	p := &model.Provider[*session]{
		Source:    schemas.Generated("aws"),
		Config:    model.Rules{SDK: true, Checks: checks{"assume_role.role_arn": isARN}, Conflicts: []string{"allowed_account_ids forbidden_account_ids"}},
		Resources: map[string]*model.Type[*session]{"aws_default_route_table": defaultRouteTable()},
		Data:      dataSources(),
		Other:     unmodelled(),
	}
	for _, service := range []func() map[string]*resource{
		instances, volumes, networks, routing, securityGroups, balancers, listeners, scaling, dns,
		buckets, databases, identities, systemsManager, secrets, functions, messaging,
	} {
		for name, r := range service() {
			p.Resources[name] = r.compile(name)
		}
	}
	for name, twin := range maps.Clone(p.Resources) {
		if rest, isBalancer := strings.CutPrefix(name, "aws_lb"); isBalancer {
			p.Resources["aws_alb"+rest] = twin
		}
	}
	return p
})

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
		given := account.Identify(map[string]string{"AWS_ACCESS_KEY_ID": config.String("access_key"), "AWS_SECRET_ACCESS_KEY": config.String("secret_key")})
		caller.ARN = given.ARN
		caller.Role = given.Role
	}
	if config.Has("assume_role_with_web_identity") {
		return nil, model.NotSimulated("assume_role_with_web_identity in a provider block")
	}
	if caller.ARN == "" {
		return nil, model.Faultf("", "No valid credential sources found",
			"The provider found no keys in its block or the environment, no profile and no instance role. On a runner, sign in to AWS in an earlier step.")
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
		return nil, model.Faultf("", "invalid AWS Region:", "No region is set. Add region to the provider block, or set AWS_REGION.")
	}
	if err := checkRegion(caller.Region); caller.Region != "" && err != nil {
		return nil, err
	}
	allowed := config.Strings("allowed_account_ids")
	if len(allowed) > 0 && !slices.Contains(allowed, aws.Account) || slices.Contains(config.Strings("forbidden_account_ids"), aws.Account) {
		return nil, model.Faultf("", "AWS account ID not allowed: "+aws.Account, "The provider block rules out the account that these credentials belong to.")
	}
	return &session{Cloud: account, caller: caller, defaultTags: config.Block("default_tags"), ignoreTags: config.Block("ignore_tags")}, nil
}

var regionName = model.Matches(`^(us|eu|ap|sa|ca|me|af|il|mx|cn)(-gov)?-(north|south|east|west|central|northeast|northwest|southeast)-\d$`, "be a region")

func checkRegion(name string) error {
	switch {
	case aws.FindRegion(name) != nil:
		return nil
	case regionName("region", name) == "":
		return model.NotSimulated("the region %s", name)
	}
	return model.Faultf("", "invalid AWS Region: "+name, "A region's name looks like us-east-1. With a letter after it, it is an availability zone.")
}

// region is where an operation acts: the object's own region, or else the provider's.
func region(o *op) string {
	return cmp.Or(o.Values.String("region"), o.Client.caller.Region, aws.DefaultRegion)
}

// find returns an object that the operation can see, or nil.
func find(o *op, typeName, id string) *aws.Object { return o.Client.Lookup(typeName, region(o), id) }

// where is cloud.Where, within the operation's region.
func where(o *op, typeName, attribute, value string) []*aws.Object {
	return aws.In(region(o), o.Client.Where(typeName, attribute, value))
}

var isARN = model.OrEmpty(model.Matches(`^arn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:[a-z0-9-]*:.+`, "be an ARN (use the arn attribute, and not the name or id)"))
