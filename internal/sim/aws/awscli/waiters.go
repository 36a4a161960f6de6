package awscli

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// invalidationTime is how long a wait for a CloudFront invalidation takes.
const invalidationTime = time.Minute

// waiters are the wait commands of Lambda and CloudFront.
func waiters() map[string]Operation {
	// Only the provider changes a function, and it has already waited for the change.
	ready := onFunction("", func(*Call, *aws.Object) (any, error) { return nil, nil })
	return map[string]Operation{
		"lambda wait function-active": ready, "lambda wait function-active-v2": ready,
		"lambda wait function-updated": ready, "lambda wait function-updated-v2": ready,
		"cloudfront wait invalidation-completed": onDistribution("id=!", func(c *Call) (any, error) {
			if _, err := c.Find(invalidationType, c.Value("id"), "NoSuchInvalidation"); err != nil {
				return nil, err
			}
			c.Sim().Sleep(invalidationTime)
			return nil, nil
		}),
	}
}
