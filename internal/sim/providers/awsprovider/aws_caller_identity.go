package awsprovider

import "github.com/tfdojo/tfdojo/internal/sim/aws"

var awsCallerIdentity = awsType{
	name: "aws_caller_identity",
	dataSources: dataSources{
		"aws_caller_identity": {read: readCaller},
	},
}

func readCaller(o *op) error {
	caller := o.Client.caller
	o.Values.Merge(values{"id": aws.Account, "account_id": aws.Account, "arn": caller.ARN, "user_id": caller.UserID()})
	return nil
}
