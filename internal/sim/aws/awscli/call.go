package awscli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Call is one run of an operation.
type Call struct {
	*shell.Process
	Cloud  *aws.Cloud
	Caller aws.Caller
	Region string
	// Operands are the words that belong to no option.
	Operands []string
	// Subject is for an operation to set: what it acts on, for the event.
	Subject string

	options map[string][]string
	// order names the options as they came, one for each value.
	order []string
}

// object is a JSON object in a result.
type object = map[string]any

const globalFlags = "region= output= query= profile= color= cli-binary-format= no-cli-pager no-paginate version"

// Has reports whether an option was given.
func (c *Call) Has(name string) bool { return c.options[name] != nil }

// Values lists an option's values. Any that began with file:// has been read.
func (c *Call) Values(name string) []string { return c.options[name] }

// Value is an option's last value, or "".
func (c *Call) Value(name string) string {
	if values := c.options[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Int is an option's value as a whole number.
func (c *Call) Int(name string) (int, error) {
	number, err := strconv.Atoi(c.Value(name))
	if err != nil {
		return 0, Usage(fmt.Sprintf("argument --%s: %q is not a whole number", name, c.Value(name)))
	}
	return number, nil
}

// Find returns an object of the call's region, or AWS's refusal with that code.
func (c *Call) Find(typeName, id, missing string) (*aws.Object, error) {
	c.Subject = id
	if found := c.Cloud.Lookup(typeName, c.Region, id); found != nil {
		return found, nil
	}
	return nil, aws.Refuse(missing, "'%s' does not exist in %s", id, c.Region)
}

// Authorize refuses an action that the caller's role does not allow. The lab's user may do anything.
func (c *Call) Authorize(action, resource string) error {
	if c.Caller.Role == "" {
		return nil
	}
	allowed, err := c.Cloud.Allowed(c.Caller.Role, action, resource)
	if err != nil || allowed {
		return err
	}
	code := "AccessDeniedException"
	if bucket, isS3 := strings.CutPrefix(resource, s3Prefix); isS3 {
		bucket, _, _ = strings.Cut(bucket, "/")
		code = "AccessDenied"
		if c.Cloud.Get("aws_s3_bucket_policy", bucket) != nil {
			return notSimulated("whether the policy of the bucket %s allows %s", bucket, action)
		}
	}
	return aws.Refuse(code, "User: %s is not authorized to perform: %s on resource: %s because no identity-based policy allows it", c.Caller.ARN, action, resource)
}

func notSimulated(format string, args ...any) error {
	return &sim.Halt{Kind: sim.Unsupported, What: fmt.Sprintf(format, args...)}
}

// takeGlobals reads the options that may come before the service's name, and returns the rest.
func (c *Call) takeGlobals(words []string) (rest []string, err error) {
	for err == nil && len(words) > 0 && strings.HasPrefix(words[0], "--") && words[0] != "--help" {
		words, err = c.takeOption("", globalFlags, words)
	}
	return words, err
}

func (c *Call) parse(operation, flags string, words []string) (err error) {
	for len(words) > 0 {
		if !strings.HasPrefix(words[0], "--") {
			c.Operands = append(c.Operands, words[0])
			words = words[1:]
		} else if words, err = c.takeOption(operation, flags+" "+globalFlags, words); err != nil {
			return err
		}
	}
	if len(c.Operands) > 0 && !strings.Contains(flags, "...") {
		return Usage("Unknown options: " + strings.Join(c.Operands, ", "))
	}
	for flag := range strings.FieldsSeq(flags) {
		if name := strings.TrimRight(flag, "=*!"); strings.HasSuffix(flag, "!") && !c.Has(name) {
			return Usage("the following arguments are required: --" + name)
		}
	}
	return nil
}

// takeOption reads the option that words begin with, and returns what follows it.
func (c *Call) takeOption(operation, flags string, words []string) ([]string, error) {
	name, attached, hasAttached := strings.Cut(words[0][2:], "=")
	flag := findFlag(flags, name)
	if flag == "" {
		return nil, notSimulated("the option --%s of \"%s\"", name, strings.TrimSpace("aws "+operation))
	}
	name = strings.TrimRight(flag, "=*!")
	words = words[1:]
	if name == flag {
		c.options[name] = []string{}
		return words, nil
	}
	values := []string{attached}
	if !hasAttached {
		count := slices.IndexFunc(append(slices.Clip(words), "--"), func(word string) bool { return strings.HasPrefix(word, "--") })
		if strings.Contains(flag, "=") {
			count = min(count, 1)
		}
		values = words[:count]
		words = words[count:]
	}
	if len(values) == 0 {
		return nil, Usage("argument --" + name + ": expected a value")
	}
	for _, value := range values {
		if scheme, file, _ := strings.Cut(value, "://"); scheme == "file" || scheme == "fileb" {
			content, err := c.ReadInput(file)
			if err != nil {
				return nil, Usage(fmt.Sprintf("Error parsing parameter '--%s': %v", name, err))
			}
			value = string(content)
		}
		c.options[name] = append(c.options[name], value)
		c.order = append(c.order, name)
	}
	return words, nil
}

// findFlag returns the flag of that name. As in the real CLI, --instance-id stands for --instance-ids.
func findFlag(flags, name string) string {
	for _, spelling := range []string{name, name + "s"} {
		for flag := range strings.FieldsSeq(flags) {
			if strings.TrimRight(flag, "=*!") == spelling {
				return flag
			}
		}
	}
	return ""
}
