package awscli

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

const distributionType, invalidationType = "aws_cloudfront_distribution", "cloudfront_invalidation"

func others() map[string]Operation {
	return map[string]Operation{
		"sts get-caller-identity": {Run: func(c *Call) (any, error) {
			return object{"UserId": c.Caller.UserID(), "Account": aws.Account, "Arn": c.Caller.ARN}, nil
		}},
		"cloudfront create-distribution": {Flags: "origin-domain-name=!", Run: func(c *Call) (any, error) {
			c.Subject = newCloudFrontID(c, "E")
			distribution, err := c.Cloud.Put(aws.Object{Type: distributionType, ID: c.Subject, Attrs: aws.Attrs{
				"domain_name": "d" + c.Sim().Hex(13) + ".cloudfront.net", "origin": []aws.Attrs{{"domain_name": c.Value("origin-domain-name")}},
			}})
			return object{"Distribution": showDistribution(distribution)}, err
		}},
		"cloudfront list-distributions": {Run: func(c *Call) (any, error) {
			return object{"DistributionList": object{"Items": each(c.Cloud.List(distributionType), showDistribution)}}, nil
		}},
		"cloudfront create-invalidation": onDistribution("paths*!", func(c *Call) (any, error) {
			invalidation, err := c.Cloud.Put(aws.Object{Type: invalidationType, ID: newCloudFrontID(c, "I"), Attrs: aws.Attrs{
				"distribution_id": c.Subject, "paths": c.Values("paths"), "created": c.Cloud.Timestamp(),
			}})
			return object{"Invalidation": fields(invalidation.Attrs.With(aws.Attrs{"status": "InProgress"}), "Id=id CreateTime=created Status=status")}, err
		}),
		"cloudfront list-invalidations": onDistribution("", func(c *Call) (any, error) {
			return object{"InvalidationList": object{"Items": each(c.Cloud.Where(invalidationType, "distribution_id", c.Subject), func(o *aws.Object) object {
				return fields(o.Attrs, "Id=id CreateTime=created")
			})}}, nil
		}),
		"lambda get-function-configuration": onFunction("", func(_ *Call, function *aws.Object) (any, error) {
			return fields(function.Attrs, `FunctionName=id FunctionArn=arn Runtime=runtime Handler=handler Role=role CodeSha256=code_sha256
				CodeSize=source_code_size Timeout=timeout MemorySize=memory_size LastModified=last_modified`), nil
		}),
		// The function's code is not run. The call is logged, and answers as a handler that returns nothing.
		"lambda invoke": onFunction("payload= ...", func(c *Call, _ *aws.Object) (any, error) {
			if len(c.Operands) != 1 {
				return nil, Usage("the following arguments are required: outfile")
			}
			return object{"StatusCode": 200, "ExecutedVersion": "$LATEST"}, c.WriteOutput(c.Operands[0], []byte("null"))
		}),
		"rds describe-db-instances": listing("aws_db_instance", "DBInstances", "DBInstanceNotFound", "db-instance-identifier=identifier",
			func(_ *Call, database *aws.Object) object {
				shown := fields(database.Attrs.With(aws.Attrs{"storage_encrypted": database.Attrs.Bool("storage_encrypted")}), `DBInstanceIdentifier=identifier DbiResourceId=id DBInstanceClass=instance_class Engine=engine
					DBInstanceStatus=status DBName=db_name AllocatedStorage=allocated_storage StorageEncrypted=storage_encrypted`)
				shown["Endpoint"] = fields(database.Attrs.Pick("address", "port"), "Address=address Port=port")
				return shown
			}),
	}
}

func newCloudFrontID(c *Call, prefix string) string {
	return prefix + c.Sim().Text("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 13)
}

func showDistribution(distribution *aws.Object) object {
	return fields(distribution.Attrs.Pick("id", "domain_name"), "Id=id DomainName=domain_name")
}

func onDistribution(flags string, run func(*Call) (any, error)) Operation {
	return Operation{Flags: "distribution-id=! " + flags, Run: func(c *Call) (any, error) {
		if _, err := c.Find(distributionType, c.Value("distribution-id"), "NoSuchDistribution"); err != nil {
			return nil, err
		}
		return run(c)
	}}
}

func onFunction(flags string, run func(*Call, *aws.Object) (any, error)) Operation {
	return Operation{Flags: "function-name=! " + flags, Run: func(c *Call) (any, error) {
		name := c.Value("function-name")
		if byARN := c.Cloud.First("aws_lambda_function", "arn", name); byARN != nil {
			name = byARN.ID
		}
		function, err := c.Find("aws_lambda_function", name, "ResourceNotFoundException")
		if err != nil {
			return nil, err
		}
		return run(c, function)
	}}
}
