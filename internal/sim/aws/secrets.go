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
	if found := cmp.Or(c.Lookup("aws_ssm_parameter", region, name), c.First("aws_ssm_parameter", "arn", name)); found != nil {
		return found, nil
	}
	if !strings.HasPrefix(name, "/aws/service/") {
		return nil, Refuse("ParameterNotFound", "The parameter %s does not exist in %s", name, region)
	}
	for _, image := range catalogue() {
		if image.Parameter == strings.Replace(name, "kernel-6.1", "kernel-default", 1) {
			return &Object{Type: "aws_ssm_parameter", ID: name, Region: region, Attrs: Attrs{
				"id": name, "name": name, "type": "String", "value": image.ID, "version": 1.0, "arn": "arn:aws:ssm:" + region + "::parameter" + name,
			}}, nil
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

// The stages that Secrets Manager moves by itself.
const (
	CurrentStage  = "AWSCURRENT"
	PreviousStage = "AWSPREVIOUS"
)

// Secret returns a secret by name or ARN.
func (c *Cloud) Secret(region, nameOrARN string) (*Object, error) {
	found := append(c.Where("aws_secretsmanager_secret", "id", nameOrARN), In(region, c.Where("aws_secretsmanager_secret", "name", nameOrARN))...)
	if len(found) == 0 {
		return nil, Refuse("ResourceNotFoundException", "Secrets Manager can't find the secret %s.", nameOrARN)
	}
	return found[0], nil
}

// SecretARN draws the ARN of a new secret.
func (c *Cloud) SecretARN(region, name string) string {
	return ARN("secretsmanager", region, "secret:"+name+"-"+c.Sim.Text("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 6))
}

// SecretVersion returns the version of a secret that has a stage.
func (c *Cloud) SecretVersion(secret *Object, stage string) (*Object, error) {
	for _, version := range c.Where("aws_secretsmanager_secret_version", "arn", secret.ID) {
		if slices.Contains(version.Attrs.Strings("version_stages"), stage) {
			return version, nil
		}
	}
	return nil, Refuse("ResourceNotFoundException", "The secret %s has no value with the staging label %s.", secret.Attrs.String("name"), stage)
}

// PutSecret adds the current version of a secret, from aws_secretsmanager_secret_version attributes.
func (c *Cloud) PutSecret(secret *Object, address string, values Attrs) (*Object, error) {
	for _, older := range c.Where("aws_secretsmanager_secret_version", "arn", secret.ID) {
		stages := []string{}
		if slices.Contains(older.Attrs.Strings("version_stages"), CurrentStage) {
			stages = []string{PreviousStage}
		}
		if err := c.Update(older, Attrs{"version_stages": stages}); err != nil {
			return nil, err
		}
	}
	version := c.Sim.UUID()
	values = values.With(Attrs{"arn": secret.ID, "version_id": version, "version_stages": []string{CurrentStage}, "region": secret.Region})
	values.Fill(Attrs{"secret_id": secret.ID})
	return c.Put(Object{
		Type: "aws_secretsmanager_secret_version", ID: values.String("secret_id") + "|" + version,
		Region: secret.Region, Address: address, Attrs: values,
	})
}
