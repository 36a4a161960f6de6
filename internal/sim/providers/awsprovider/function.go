package awsprovider

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const functionType, ruleType = "aws_lambda_function", "aws_cloudwatch_event_rule"

// functionCode lists the arguments whose change uploads the code again. The file's content is not one.
var functionCode = []string{"filename", "source_code_hash", "s3_bucket", "s3_key", "s3_object_version", "image_uri", "architectures"}

// unversioned lists the arguments that are part of neither a function's code nor its settings.
const unversioned = "tags tags_all skip_destroy reserved_concurrent_executions"

const modifiedLayout = "2006-01-02T15:04:05.000-0700"

func functions() map[string]*resource {
	return map[string]*resource{
		functionType: function(), ruleType: eventRule(),
		"aws_lambda_permission": {
			Rules: model.Rules{Replace: "*", Checks: checks{"source_arn": isARN, "action": model.Matches(`^(lambda:[*A-Za-z]+|\*)$`, "be a Lambda action")}},
			id:    "$function_name/$statement_id", name: "statement_id", taken: "ResourceConflictException", within: "function_name",
			check: func(o *op) error {
				if name := o.Values.String("function_name"); cmp.Or(find(o, functionType, name), o.Client.First(functionType, "arn", name)) == nil {
					return aws.Refuse("ResourceNotFoundException", "Function not found: %s", name)
				}
				return nil
			},
		},
		"aws_cloudwatch_event_target": {
			Rules: model.Rules{
				Defaults: values{"event_bus_name": "default", "force_destroy": false}, Replace: "event_bus_name rule target_id",
				Checks: checks{"arn": isARN, "role_arn": isARN, "input": model.JSON}, Conflicts: []string{"input input_path input_transformer"},
			},
			id: "$rule-$target_id", importID: "$rule/$target_id", local: "force_destroy", needs: []need{{"rule", ruleType, "ResourceNotFoundException"}},
			check: func(o *op) error {
				o.Values.Fill(values{"target_id": uniqueName(o, "terraform-")})
				return nil
			},
		},
	}
}

func function() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"memory_size": 128, "package_type": "Zip", "publish": false, "reserved_concurrent_executions": -1, "skip_destroy": false, "timeout": 3},
			Replace:  "function_name package_type", ComputedBlocks: "ephemeral_storage logging_config tracing_config",
			Checks:     checks{"role": isARN, "timeout": model.Between(1, 900), "memory_size": model.Between(128, 32768), "package_type": model.OneOf("Zip Image")},
			ExactlyOne: []string{"filename image_uri s3_bucket"}, Together: []string{"s3_bucket s3_key", "s3_key s3_bucket"},
		},
		id: "$function_name", arn: "lambda:$region:$account:function:$function_name", taken: "ResourceConflictException",
		given: values{
			"architectures": []string{"x86_64"}, "ephemeral_storage": []values{{"size": 512}}, "tracing_config": []values{{"mode": "PassThrough"}},
			"invoke_arn": "arn:aws:apigateway:$region:lambda:path/2015-03-31/functions/$arn/invocations",
		},
		local: "filename publish s3_bucket s3_key s3_object_version skip_destroy source_code_hash",
		owns:  []use{{"aws_lambda_permission", "function_name"}},
		plan: func(o *op) error {
			if o.Values.String("package_type") == "Zip" && (!o.Config.Has("handler") || !o.Config.Has("runtime")) {
				return errors.New("handler and runtime must be set when PackageType is Zip")
			}
			if o.Changed(functionCode...) {
				o.Forget("last_modified")
			}
			if o.Values.Bool("publish") && changedBesides(o, unversioned) {
				o.Forget("version", "qualified_arn", "qualified_invoke_arn")
			}
			return nil
		},
		check: checkFunction,
		// New settings move last_modified too, though the provider's plan foresees that only for new code.
		update: func(o *op, _ *aws.Object) error {
			if changedBesides(o, unversioned+" publish") {
				o.Values.Set("last_modified", o.Sim.Now().Format(modifiedLayout))
			}
			return nil
		},
	}
}

func checkFunction(o *op) error {
	role := o.Client.First(roleType, "arn", o.Values.String("role"))
	if role == nil || !slices.ContainsFunc(aws.Statements(role.Attrs.String("assume_role_policy")), func(statement values) bool {
		return slices.Contains(statement.Find("Principal.Service"), "lambda.amazonaws.com")
	}) {
		return aws.Refuse("InvalidParameterValueException", "The role defined for the function cannot be assumed by Lambda.")
	}
	version := "$LATEST"
	if o.Values.Bool("publish") {
		version = strconv.Itoa(o.Prior.Int("version") + 1)
	}
	qualified := aws.ARN("lambda", region(o), "function:"+o.Values.String("function_name")+":"+version)
	o.Values.Fill(values{
		"version": version, "qualified_arn": qualified, "last_modified": o.Sim.Now().Format(modifiedLayout),
		"qualified_invoke_arn": fmt.Sprintf("arn:aws:apigateway:%s:lambda:path/2015-03-31/functions/%s/invocations", region(o), qualified),
	})
	if o.Prior != nil && !o.Changed(functionCode...) || o.Values.Has("image_uri") {
		return nil
	}
	code, err := functionArchive(o)
	if err != nil {
		return err
	}
	if _, err := zip.NewReader(bytes.NewReader(code), int64(len(code))); err != nil {
		return aws.Refuse("InvalidParameterValueException", "Could not unzip uploaded file. Please check your file, then try to upload again.")
	}
	sum := sha256.Sum256(code)
	o.Values.Merge(values{"code_sha256": base64.StdEncoding.EncodeToString(sum[:]), "source_code_size": len(code)})
	o.Values.Fill(values{"source_code_hash": o.Values["code_sha256"]})
	return nil
}

func functionArchive(o *op) ([]byte, error) {
	if o.Values.Has("filename") {
		return o.Files.ReadFile(vfs.Abs(o.Dir, o.Values.String("filename")))
	}
	return o.Client.GetS3(o.Values.String("s3_bucket"), o.Values.String("s3_key"))
}

var schedule = model.Matches(`^(rate\((1 (minute|hour|day)|([2-9]|[1-9]\d+) (minutes|hours|days))\)|cron\(\S+ \S+ (\? \S+ [^?\s]+|[^?\s]+ \S+ \?) \S+\))$`, "")

func eventRule() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"event_bus_name": "default", "force_destroy": false}, Replace: "name event_bus_name",
			Normal:     map[string]func(string) string{"event_pattern": model.NormalJSON},
			Checks:     checks{"event_pattern": model.JSON, "state": model.OneOf("ENABLED DISABLED ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS")},
			AtLeastOne: []string{"event_pattern schedule_expression"},
		},
		id: "$name", arn: "events:$region:$account:rule/$name", name: "name", local: "force_destroy",
		usedBy: []use{{"aws_cloudwatch_event_target", "rule"}}, inUse: "ValidationException", patience: 5 * time.Minute,
		check: func(o *op) error {
			if model.OrEmpty(schedule)("", o.Values.String("schedule_expression")) != "" {
				return aws.Refuse("ValidationException", "Parameter ScheduleExpression is not valid. Write rate(1 hour), rate(5 minutes), or cron() with six fields, and ? for one of the two days.")
			}
			return nil
		},
	}
}
