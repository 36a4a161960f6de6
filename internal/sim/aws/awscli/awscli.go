// Package awscli is the `aws` command, over the same account that the provider changes.
package awscli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// The real CLI's exit statuses.
const (
	exitTransfer = 1
	exitUsage    = 252
	exitSetup    = 253
	exitRefused  = 254
	exitOther    = 255
)

// callTime is how long any call takes, so that a loop that polls lets the world move on.
const callTime = time.Second

// Operation is one subcommand.
type Operation struct {
	// Flags lists the modelled options without their dashes, separated by spaces. "name=" takes a
	// value and "name*" several; a "!" after either makes it required. Any other is not simulated.
	// "..." says that the operation takes operands.
	Flags string
	// Run returns what to print, which is anything that encodes as JSON, or nil for nothing.
	// Its error is a *cloud.Error, a *sim.Halt, or a Usage.
	Run func(call *Call) (any, error)
}

// Usage is the error for a command line that the CLI itself refuses.
type Usage string

func (u Usage) Error() string { return string(u) }

// CLI is the command, bound to one account.
type CLI struct {
	cloud *aws.Cloud
	added map[string]Operation
}

// New returns the command with its own operations.
func New(account *aws.Cloud) *CLI { return &CLI{cloud: account, added: map[string]Operation{}} }

// Add adds an operation, named as it is typed: "ssm send-command", or "elbv2 wait target-in-service".
func (c *CLI) Add(name string, operation Operation) { c.added[name] = operation }

// Commands returns `aws`.
func (c *CLI) Commands() shell.Commands { return shell.Commands{"aws": c.run} }

var own = sync.OnceValue(func() map[string]Operation {
	all := map[string]Operation{}
	for _, service := range []func() map[string]Operation{instances, networks, transfers, buckets, parameters, secrets, balancing, others, waiters} {
		maps.Copy(all, service())
	}
	return all
})

func (c *CLI) run(p *shell.Process) int {
	call := &Call{Process: p, Cloud: c.cloud, Caller: c.cloud.Identify(p.Env), options: map[string][]string{}}
	words, err := call.takeGlobals(p.Args[1:])
	switch {
	case err != nil:
		return call.fail("", err)
	case call.Has("version"):
		p.Printf("aws-cli/2 (simulated)\n")
		return 0
	case len(words) == 0 || slices.Contains(words, "--help") || words[len(words)-1] == "help" && len(words) <= 3:
		p.Printf("usage: aws SERVICE OPERATION [options]\n\nThe lab simulates these operations:\n  %s\n", strings.Join(c.names(), "\n  "))
		return 0
	}
	length := min(2, len(words))
	if length == 2 && words[1] == "wait" {
		length = min(3, len(words))
	}
	name := strings.Join(words[:length], " ")
	operation, found := c.added[name]
	if !found {
		operation, found = own()[name]
	}
	if !found {
		return p.NotSimulated("the command \"aws %s\"", name)
	}
	if err := call.parse(name, operation.Flags, words[length:]); err != nil {
		return call.fail(name, err)
	}
	return call.perform(name, operation)
}

func (c *CLI) names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(own())), maps.Keys(c.added))
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Call) perform(name string, operation Operation) int {
	service, _, _ := strings.Cut(name, " ")
	c.Region = cmp.Or(c.Value("region"), c.Caller.Region)
	if c.Region == "" && slices.Contains([]string{"s3", "s3api", "sts", "cloudfront"}, service) {
		c.Region = aws.DefaultRegion
	}
	switch {
	case c.Region == "":
		c.Errorf("\nYou must specify a region. Pass --region, or set AWS_REGION.")
		return exitSetup
	case c.Caller.ARN == "":
		c.Errorf("\nUnable to locate credentials. An instance needs an instance profile, and a runner must sign in first.")
		return exitSetup
	case aws.FindRegion(c.Region) == nil:
		return c.NotSimulated("the region %s", c.Region)
	}
	c.Sim().Sleep(callTime)
	if service == "ec2" {
		c.Cloud.Open(c.Region)
	}
	result, err := operation.Run(c)
	c.Sim().Emit(sim.Event{Kind: "aws", Detail: name, Object: c.Subject, Failed: err != nil})
	if err == nil && result != nil {
		err = c.print(result)
	}
	if err != nil {
		return c.fail(name, err)
	}
	return 0
}

func (c *Call) fail(name string, err error) int {
	if halt, ok := errors.AsType[*sim.Halt](err); ok {
		c.Sim().Stop(*halt)
		return exitOther
	}
	if _, ok := errors.AsType[Usage](err); ok {
		c.Errorf("\naws: error: %v", err)
		return exitUsage
	}
	if errors.Is(err, errNothing) {
		return exitTransfer
	}
	refusal, refused := errors.AsType[*aws.Error](err)
	if !refused {
		c.Errorf("\n%v", err)
		return exitOther
	}
	service, operation, _ := strings.Cut(name, " ")
	if service == "s3" {
		c.Errorf("fatal error: An error occurred (%s): %s", refusal.Code, refusal.Message)
		return exitTransfer
	}
	var api strings.Builder
	for word := range strings.FieldsFuncSeq(operation, func(r rune) bool { return r == '-' || r == ' ' }) {
		api.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	c.Errorf("\nAn error occurred (%s) when calling the %s operation: %s", refusal.Code, api.String(), refusal.Message)
	return exitRefused
}
