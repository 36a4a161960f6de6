package aws

import (
	"cmp"
	"crypto/sha512"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// Parameter returns an SSM parameter by name or ARN, or one of the public ones that name images.
func (c *Cloud) Parameter(region, name string) (*Object, error) {
	found := cmp.Or(c.Lookup("aws_ssm_parameter", region, name), c.First("aws_ssm_parameter", "arn", name))
	if found != nil {
		return found, nil
	}
	if !strings.HasPrefix(name, "/aws/service/") {
		return nil, Refuse("ParameterNotFound", "The parameter %s does not exist in %s", name, region)
	}
	for _, image := range catalogue {
		if image.Parameter == strings.Replace(name, "kernel-6.1", "kernel-default", 1) {
			return &Object{
				Type:   "aws_ssm_parameter",
				ID:     name,
				Region: region,
				Attrs: Attrs{
					"id":      name,
					"name":    name,
					"type":    "String",
					"value":   image.ID,
					"version": 1.0,
					"arn":     "arn:aws:ssm:" + region + "::parameter" + name,
				},
			}, nil
		}
	}
	return nil, &sim.Halt{Kind: sim.Unsupported, What: "the public parameter " + name}
}

// Ciphertext is what a SecureString parameter shows when it is read without decryption.
func Ciphertext(parameter *Object) string {
	sum := sha512.Sum512([]byte(parameter.Attrs.String("value")))
	return "AQICAH" + base64.StdEncoding.EncodeToString(sum[:])
}

// ParameterARN is the ARN that a parameter of that name has.
func ParameterARN(region, name string) string {
	return ARN("ssm", region, "parameter/"+strings.TrimPrefix(name, "/"))
}

// CheckParameter refuses an SSM parameter whose name, type or value is not allowed.
func CheckParameter(parameter Attrs) error {
	name := parameter.String("name")
	switch {
	case parameter.String("value") == "":
		return Refuse("ValidationException", "A parameter's value must not be empty.")
	case strings.Contains(name, "/") && !strings.HasPrefix(name, "/"):
		return Refuse("ValidationException", "Parameter name must be a fully qualified name: begin it with a /.")
	case !slices.Contains([]string{"String", "StringList", "SecureString"}, parameter.String("type")):
		return Refuse("ValidationException", "A parameter needs a type: String, StringList or SecureString.")
	}
	return nil
}
