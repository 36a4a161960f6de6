package advice

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/outline"
)

var stopsAtErrors = regexp.MustCompile(`(set|sh)( +-\w+)* +-[a-zA-Z]*e|errexit`)

var provisionerRules = []*Rule{
	{
		ID: "null-resource", Lesson: "terraform-data-and-triggers",
		Message: "`terraform_data` does the job of `null_resource` and needs no provider. A `moved` block converts one without running it again.",
		block:   func(b *outline.Block) int { return only(isResource(b, "null_resource"), b.Line) },
	},
	{
		ID: "on-failure-continue", Lesson: "failure-and-taint",
		Message: "With `on_failure = continue` the apply is green whether or not this worked. Keep it for steps that nothing depends on.",
		block:   func(b *outline.Block) int { return lineIf(b, equals("continue"), "on_failure") },
	},
	{
		ID: "inline-without-set-e", Lesson: "failure-and-taint",
		Message: "Only the last `inline` command decides whether this provisioner fails. Make `set -e` the first.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(inline *outline.Argument) bool {
				commands := strings.TrimSpace(inline.Text())
				return strings.Contains(commands, "\n") && !stopsAtErrors.MatchString(commands)
			}, "inline")
		},
	},
	{
		ID: "sleep-to-wait", Lesson: "better-than-a-provisioner",
		Message: "A fixed `sleep` is too long on most days and too short on the rest. Wait for the thing itself, or retry until it answers.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(script *outline.Argument) bool {
				return runs(script, "sleep") && !containsAny(script.Text(), "until ", "while ", "for ")
			}, "command", "inline")
		},
	},
	{
		ID: "cloud-call-in-provisioner", Lesson: "better-than-a-provisioner",
		Message: "What this `aws` command creates is in no plan and no state, so Terraform cannot update or destroy it. Look for a resource that does the same.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(command *outline.Argument) bool {
				return runs(command, "aws") && awsCreation.MatchString(command.Text())
			}, "command")
		},
	},
	{
		ID: "host-key-unchecked", Lesson: "better-than-a-provisioner",
		Message: "This turns off SSH host key checking, so the command trusts whichever machine answers at that address.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(argument *outline.Argument) bool {
				return containsAny(strings.ToLower(argument.Text()), "stricthostkeychecking=no", "host_key_checking=false")
			}, "command")
		},
	},
	{
		ID: "variable-in-command", Lesson: "local-exec-runs-once",
		Message: "This pastes an input variable into a shell command, where a quote or `;` in its value becomes code. Pass it through `environment`.",
		block: func(b *outline.Block) int {
			return only(b.Type == "provisioner", lineIf(b, func(command *outline.Argument) bool {
				encoded := slices.Contains(command.Functions(), "base64encode")
				return command.Text() != "" && !encoded && slices.ContainsFunc(command.References(), func(name string) bool { return strings.HasPrefix(name, "var.") })
			}, "command"))
		},
	},
	{
		ID: "trigger-always-changes", Lesson: "terraform-data-and-triggers",
		Message: "This trigger differs on every run, so no plan is ever empty. Trigger on what the work depends on, such as a file's hash.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(trigger *outline.Argument) bool {
				return slices.ContainsFunc(trigger.Functions(), func(name string) bool {
					return name == "timestamp" || name == "plantimestamp" || name == "uuid"
				})
			}, "triggers_replace", "triggers", "keepers")
		},
	},
	{
		ID: "winrm-in-clear", Lesson: "remote-exec-and-connection",
		Message: "WinRM uses plain HTTP unless `https = true`, so this connection is not protected by TLS.",
		block: func(b *outline.Block) int {
			https := b.Arguments["https"]
			return only(b.Type == "connection" && b.Arguments["type"].Is("winrm") && (https == nil || https.Is("false")), b.Line)
		},
	},
}

var awsCreation = regexp.MustCompile(`\baws +(s3 +mb|ec2 +run-instances|\S+ +create-(bucket|queue|topic|role|user|function|table|security-group))\b`)

func runs(script *outline.Argument, program string) bool {
	return slices.Contains(strings.FieldsFunc(script.Text(), func(r rune) bool { return strings.ContainsRune(" \t\n;&|(", r) }), program)
}
