package awscli

import "github.com/tfdojo/tfdojo/internal/sim/aws"

var lambdaOperations = operations{
	"lambda get-function-configuration": {
		Options: []Option{Valued("function-name").Required()},
		Run:     getFunctionConfiguration,
	},
	"lambda invoke": {
		Options:       []Option{Valued("function-name").Required(), Valued("payload")},
		TakesOperands: true,
		Run:           invoke,
	},
	"lambda wait function-active":     functionWaiter,
	"lambda wait function-active-v2":  functionWaiter,
	"lambda wait function-updated":    functionWaiter,
	"lambda wait function-updated-v2": functionWaiter,
}

// functionWaiter returns at once: only the provider changes a function, and it has already waited for the change.
var functionWaiter = Operation{
	Options: []Option{Valued("function-name").Required()},
	Run: func(c *Call) (any, error) {
		_, err := namedFunction(c)
		return nil, err
	},
}

// namedFunction finds the function whose name or ARN --function-name gives.
func namedFunction(c *Call) (*aws.Object, error) {
	name := c.Value("function-name")
	if byARN := c.Cloud.First("aws_lambda_function", "arn", name); byARN != nil {
		name = byARN.ID
	}
	return c.Find("aws_lambda_function", name)
}

var functionFields = Fields{
	"FunctionName": "id",
	"FunctionArn":  "arn",
	"Runtime":      "runtime",
	"Handler":      "handler",
	"Role":         "role",
	"CodeSha256":   "code_sha256",
	"CodeSize":     "source_code_size",
	"Timeout":      "timeout",
	"MemorySize":   "memory_size",
	"LastModified": "last_modified",
}

func getFunctionConfiguration(c *Call) (any, error) {
	function, err := namedFunction(c)
	if err != nil {
		return nil, err
	}
	return withTags(functionFields.Of(function.Attrs), function), nil
}

// invoke does not run the function's code. It answers as a handler that returns nothing.
func invoke(c *Call) (any, error) {
	if _, err := namedFunction(c); err != nil {
		return nil, err
	}
	if len(c.Operands) != 1 {
		return nil, Usage("the following arguments are required: outfile")
	}
	err := c.WriteOutput(c.Operands[0], []byte("null"))
	return Object{"StatusCode": 200, "ExecutedVersion": "$LATEST"}, err
}
