package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMOpenIDConnectProvider = awsType{
	name: "aws_iam_openid_connect_provider",
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"url"},
			Checks: checks{
				"url":             model.Matches(`^https://[^?]+$`, "begin with https:// and have no query"),
				"thumbprint_list": model.Length(40, 40),
			},
			Same: map[string]func(a, b string) bool{"url": sameIssuer},
		},
		global:        true,
		arn:           "arn:aws:iam::$account:oidc-provider/$url",
		duplicateCode: "EntityAlreadyExists",
		check:         checkOIDCProvider,
	},
}

// checkOIDCProvider drops the scheme, since IAM reports the address without it.
func checkOIDCProvider(o *op) error {
	o.Values["url"] = strings.TrimPrefix(o.Values.String("url"), "https://")
	return nil
}

func sameIssuer(prior, config string) bool { return "https://"+prior == config }
