package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// The provider has no model of a distribution, but the aws command can make one.
var awsCloudFrontDistribution = awsType{
	name:      "aws_cloudfront_distribution",
	notFound:  "NoSuchDistribution",
	durations: aws.Durations{Create: 3 * time.Minute, Update: 2 * time.Minute, Delete: 3 * time.Minute},
}
