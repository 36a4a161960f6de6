package awscli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var parameterOperations = operations{
	"ssm get-parameter": {
		Options: []Option{Valued("name").Required(), Flag("with-decryption"), Flag("no-with-decryption")},
		Run:     getParameter,
	},
	"ssm get-parameters": {
		Options: []Option{Multiple("names").Required(), Flag("with-decryption"), Flag("no-with-decryption")},
		Run:     getParameters,
	},
	"ssm get-parameters-by-path": {
		Options: []Option{
			Valued("path").Required(),
			Flag("recursive"),
			Flag("with-decryption"),
			Flag("no-with-decryption"),
		},
		Run: getByPath,
	},
	"ssm put-parameter": {
		Options: []Option{
			Valued("name").Required(),
			Valued("value").Required(),
			Valued("type"),
			Valued("description"),
			Flag("overwrite"),
		},
		Run: putParameter,
	},
	"ssm delete-parameters": {Options: []Option{Multiple("names").Required()}, Run: deleteParameters},
	"ssm delete-parameter":  {Options: []Option{Valued("name").Required()}, Run: deleteParameter},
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

func isParameterNotFound(err error) bool {
	refusal, refused := errors.AsType[*aws.Error](err)
	return refused && refusal.Code == "ParameterNotFound"
}

var parameterFields = Fields{
	"Name":     "name",
	"Type":     "type",
	"Value":    "value",
	"Version":  "version",
	"ARN":      "arn",
	"DataType": "data_type",
}

func showParameter(c *Call, parameter *aws.Object) Object {
	shown := parameterFields.Of(parameter.Attrs)
	if shown["Type"] == "SecureString" && !c.Has("with-decryption") {
		shown["Value"] = aws.Ciphertext(parameter)
	}
	return shown
}

func getParameter(c *Call) (any, error) {
	parameter, err := findParameter(c, c.Value("name"), "GetParameter")
	if err != nil {
		return nil, err
	}
	return Object{"Parameter": showParameter(c, parameter)}, nil
}

func getParameters(c *Call) (any, error) {
	found := []Object{}
	invalid := []string{}
	for _, name := range c.Values("names") {
		parameter, err := findParameter(c, name, "GetParameters")
		if isParameterNotFound(err) {
			invalid = append(invalid, name)
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, showParameter(c, parameter))
	}
	return Object{"Parameters": found, "InvalidParameters": invalid}, nil
}

func getByPath(c *Call) (any, error) {
	c.Subject = c.Value("path")
	found := slices.DeleteFunc(aws.In(c.Region, c.Cloud.List("aws_ssm_parameter")), func(parameter *aws.Object) bool {
		rest, below := strings.CutPrefix(parameter.ID, strings.TrimSuffix(c.Subject, "/")+"/")
		return !below || strings.Contains(rest, "/") && !c.Has("recursive")
	})
	shown := Each(byID(found), func(parameter *aws.Object) Object { return showParameter(c, parameter) })
	return Object{"Parameters": shown}, c.Authorize("ssm:GetParametersByPath", aws.ParameterARN(c.Region, c.Subject))
}

func putParameter(c *Call) (any, error) {
	c.Subject = c.Value("name")
	arn := aws.ParameterARN(c.Region, c.Subject)
	if err := c.Authorize("ssm:PutParameter", arn); err != nil {
		return nil, err
	}
	parameter := aws.Object{
		Type:   "aws_ssm_parameter",
		ID:     c.Subject,
		Region: c.Region,
		Attrs: aws.Attrs{
			"name":      c.Subject,
			"arn":       arn,
			"region":    c.Region,
			"tier":      "Standard",
			"data_type": "text",
		},
	}
	if existing := c.Cloud.Lookup(parameter.Type, c.Region, c.Subject); existing != nil {
		parameter = *existing
		if !c.Has("overwrite") {
			return nil, aws.Refuse("ParameterAlreadyExists",
				"The parameter already exists. To overwrite this value, pass --overwrite.")
		}
	}
	old := parameter.Attrs
	parameter.Attrs = old.With(aws.Attrs{
		"value":       c.Value("value"),
		"version":     old.Int("version") + 1,
		"type":        cmp.Or(c.Value("type"), old.String("type")),
		"description": cmp.Or(c.Value("description"), old.String("description")),
	})
	if err := aws.CheckParameter(parameter.Attrs); err != nil {
		return nil, err
	}
	_, err := c.Cloud.Put(parameter)
	return Object{"Version": parameter.Attrs["version"], "Tier": parameter.Attrs["tier"]}, err
}

func deleteParameter(c *Call) (any, error) {
	parameter, err := findParameter(c, c.Value("name"), "DeleteParameter")
	if err != nil {
		return nil, err
	}
	return nil, c.Cloud.Remove(parameter)
}

func deleteParameters(c *Call) (any, error) {
	deleted := []string{}
	invalid := []string{}
	for _, name := range c.Values("names") {
		parameter, err := findParameter(c, name, "DeleteParameters")
		if isParameterNotFound(err) {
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
	return Object{"DeletedParameters": deleted, "InvalidParameters": invalid}, nil
}
