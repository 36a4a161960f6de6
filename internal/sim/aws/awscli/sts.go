package awscli

import "github.com/tfdojo/tfdojo/internal/sim/aws"

var stsOperations = operations{"sts get-caller-identity": {Run: getCallerIdentity}}

func getCallerIdentity(c *Call) (any, error) {
	return Object{"UserId": c.Caller.UserID(), "Account": aws.Account, "Arn": c.Caller.ARN}, nil
}
