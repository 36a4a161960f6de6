package awscli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

func parameters() map[string]Operation {
	const decryption = " with-decryption no-with-decryption"
	return map[string]Operation{
		"ssm get-parameter": {Flags: "name=!" + decryption, Run: func(c *Call) (any, error) {
			parameter, err := findParameter(c, c.Value("name"), "GetParameter")
			if err != nil {
				return nil, err
			}
			return object{"Parameter": showParameter(c, parameter)}, nil
		}},
		"ssm get-parameters":         {Flags: "names*!" + decryption, Run: getParameters},
		"ssm get-parameters-by-path": {Flags: "path=! recursive" + decryption, Run: getByPath},
		"ssm put-parameter":          {Flags: "name=! value=! type= description= overwrite", Run: putParameter},
		"ssm delete-parameters":      {Flags: "names*!", Run: deleteParameters},
		"ssm delete-parameter": {Flags: "name=!", Run: func(c *Call) (any, error) {
			parameter, err := findParameter(c, c.Value("name"), "DeleteParameter")
			if err != nil {
				return nil, err
			}
			return nil, c.Cloud.Remove(parameter)
		}},
	}
}

func findParameter(c *Call, name, action string) (*aws.Object, error) {
	c.Subject = name
	parameter, err := c.Cloud.Parameter(c.Region, name)
	arn := aws.ParameterARN(c.Region, name)
	if parameter != nil {
		arn = parameter.Attrs.String("arn")
	}
	return parameter, cmp.Or(c.Authorize("ssm:"+action, arn), err)
}

func showParameter(c *Call, parameter *aws.Object) object {
	shown := fields(parameter.Attrs, "Name=name Type=type Value=value Version=version ARN=arn DataType=data_type")
	delete(shown, "Tags")
	if shown["Type"] == "SecureString" && !c.Has("with-decryption") {
		shown["Value"] = aws.Ciphertext(parameter)
	}
	return shown
}

func getParameters(c *Call) (any, error) {
	found := []object{}
	invalid := []string{}
	for _, name := range c.Values("names") {
		parameter, err := findParameter(c, name, "GetParameters")
		if refusal, ok := errors.AsType[*aws.Error](err); ok && refusal.Code == "ParameterNotFound" {
			invalid = append(invalid, name)
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, showParameter(c, parameter))
	}
	return object{"Parameters": found, "InvalidParameters": invalid}, nil
}

func deleteParameters(c *Call) (any, error) {
	deleted := []string{}
	invalid := []string{}
	for _, name := range c.Values("names") {
		parameter, err := findParameter(c, name, "DeleteParameters")
		if refusal, ok := errors.AsType[*aws.Error](err); ok && refusal.Code == "ParameterNotFound" {
			invalid = append(invalid, name)
			continue
		}
		if err == nil {
			err = c.Cloud.Remove(parameter)
		}
		if err != nil {
			return nil, err
		}
		deleted = append(deleted, name)
	}
	return object{"DeletedParameters": deleted, "InvalidParameters": invalid}, nil
}

func getByPath(c *Call) (any, error) {
	c.Subject = c.Value("path")
	found := slices.DeleteFunc(aws.In(c.Region, c.Cloud.List("aws_ssm_parameter")), func(parameter *aws.Object) bool {
		rest, below := strings.CutPrefix(parameter.ID, strings.TrimSuffix(c.Subject, "/")+"/")
		return !below || strings.Contains(rest, "/") && !c.Has("recursive")
	})
	shown := each(byID(found), func(parameter *aws.Object) object { return showParameter(c, parameter) })
	return object{"Parameters": shown}, c.Authorize("ssm:GetParametersByPath", aws.ParameterARN(c.Region, c.Subject))
}

func putParameter(c *Call) (any, error) {
	c.Subject = c.Value("name")
	arn := aws.ParameterARN(c.Region, c.Subject)
	if err := c.Authorize("ssm:PutParameter", arn); err != nil {
		return nil, err
	}
	parameter := aws.Object{Type: "aws_ssm_parameter", ID: c.Subject, Region: c.Region, Attrs: aws.Attrs{
		"name": c.Subject, "arn": arn, "region": c.Region, "tier": "Standard", "data_type": "text",
	}}
	if existing := c.Cloud.Lookup(parameter.Type, c.Region, c.Subject); existing != nil {
		parameter = *existing
		if !c.Has("overwrite") {
			return nil, aws.Refuse("ParameterAlreadyExists", "The parameter already exists. To overwrite this value, pass --overwrite.")
		}
	}
	old := parameter.Attrs
	parameter.Attrs = old.With(aws.Attrs{
		"value": c.Value("value"), "version": old.Int("version") + 1,
		"type": cmp.Or(c.Value("type"), old.String("type")), "description": cmp.Or(c.Value("description"), old.String("description")),
	})
	if err := aws.CheckParameter(parameter.Attrs); err != nil {
		return nil, err
	}
	_, err := c.Cloud.Put(parameter)
	return object{"Version": parameter.Attrs["version"], "Tier": parameter.Attrs["tier"]}, err
}

func secrets() map[string]Operation {
	return map[string]Operation{
		"secretsmanager create-secret":    {Flags: "name=! secret-string= description=", Run: createSecret},
		"secretsmanager put-secret-value": onSecret("secret-string=!", "PutSecretValue", putSecret),
		"secretsmanager update-secret":    onSecret("secret-string=!", "UpdateSecret", putSecret),
		"secretsmanager describe-secret": onSecret("", "DescribeSecret", func(_ *Call, secret *aws.Object) (any, error) {
			return fields(secret.Attrs, "ARN=arn Name=name Description=description"), nil
		}),
		"secretsmanager get-secret-value": onSecret("version-stage=", "GetSecretValue", func(c *Call, secret *aws.Object) (any, error) {
			version, err := c.Cloud.SecretVersion(secret, cmp.Or(c.Value("version-stage"), aws.CurrentStage))
			if err != nil {
				return nil, err
			}
			return showVersion(secret, version, "SecretString=secret_string SecretBinary=secret_binary"), nil
		}),
	}
}

func onSecret(flags, action string, run func(*Call, *aws.Object) (any, error)) Operation {
	return Operation{Flags: "secret-id=! " + flags, Run: func(c *Call) (any, error) {
		c.Subject = c.Value("secret-id")
		secret, err := c.Cloud.Secret(c.Region, c.Subject)
		if err != nil {
			return nil, err
		}
		if err := c.Authorize("secretsmanager:"+action, secret.ID); err != nil {
			return nil, err
		}
		return run(c, secret)
	}}
}

func showVersion(secret, version *aws.Object, more string) object {
	return fields(version.Attrs.With(secret.Attrs.Pick("name")), "ARN=arn Name=name VersionId=version_id VersionStages=version_stages "+more)
}

func putSecret(c *Call, secret *aws.Object) (any, error) {
	version, err := c.Cloud.PutSecret(secret, "", aws.Attrs{"secret_string": c.Value("secret-string")})
	if err != nil {
		return nil, err
	}
	return showVersion(secret, version, ""), nil
}

func createSecret(c *Call) (any, error) {
	c.Subject = c.Value("name")
	arn := c.Cloud.SecretARN(c.Region, c.Subject)
	if err := c.Authorize("secretsmanager:CreateSecret", arn); err != nil {
		return nil, err
	}
	if existing, _ := c.Cloud.Secret(c.Region, c.Subject); existing != nil {
		return nil, aws.Refuse("ResourceExistsException", "The secret %s already exists.", c.Subject)
	}
	secret, err := c.Cloud.Put(aws.Object{Type: "aws_secretsmanager_secret", ID: arn, Region: c.Region, Attrs: aws.Attrs{
		"name": c.Subject, "arn": arn, "region": c.Region, "description": c.Value("description"),
	}})
	if err != nil || !c.Has("secret-string") {
		return object{"ARN": arn, "Name": c.Subject}, err
	}
	return putSecret(c, secret)
}
