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
		ID: "null-resource",
		Message: "`terraform_data` does the job of `null_resource` and needs no provider. " +
			"A `moved` block converts one without running it again.",
		block: nullResource,
	},
	{
		ID: "on-failure-continue",
		Message: "With `on_failure = continue` the apply is green whether or not this worked. " +
			"Keep it for steps that nothing depends on.",
		block: onFailureContinue,
	},
	{
		ID:      "inline-without-set-e",
		Message: "Only the last `inline` command decides whether this provisioner fails. Make `set -e` the first.",
		block:   inlineWithoutSetE,
	},
	{
		ID: "sleep-to-wait",
		Message: "A fixed `sleep` is too long on most days and too short on the rest. " +
			"Wait for the thing itself, or retry until it answers.",
		block: sleepToWait,
	},
	{
		ID: "cloud-call-in-provisioner",
		Message: "What this `aws` command creates is in no plan and no state, so Terraform cannot update or destroy it. " +
			"Look for a resource that does the same.",
		block: cloudCallInProvisioner,
	},
	{
		ID:      "host-key-unchecked",
		Message: "This turns off SSH host key checking, so the command trusts whichever machine answers at that address.",
		block:   hostKeyUnchecked,
	},
	{
		ID: "variable-in-command",
		Message: "This pastes an input variable into a shell command, where a quote or `;` in its value becomes code. " +
			"Pass it through `environment`.",
		block: variableInCommand,
	},
	{
		ID: "trigger-always-changes",
		Message: "This trigger differs on every run, so no plan is ever empty. " +
			"Trigger on what the work depends on, such as a file's hash.",
		block: triggerAlwaysChanges,
	},
	{
		ID:      "winrm-in-clear",
		Message: "WinRM uses plain HTTP unless `https = true`, so this connection is not protected by TLS.",
		block:   winRMInClear,
	},
}

func nullResource(b *outline.Block) int {
	if !isResource(b, "null_resource") {
		return 0
	}
	return b.Line
}

func onFailureContinue(b *outline.Block) int { return lineIf(b, equals("continue"), "on_failure") }

func inlineWithoutSetE(b *outline.Block) int {
	return lineIf(b, func(inline *outline.Argument) bool {
		commands := strings.TrimSpace(inline.Text())
		return strings.Contains(commands, "\n") && !stopsAtErrors.MatchString(commands)
	}, "inline")
}

func sleepToWait(b *outline.Block) int {
	return lineIf(b, func(script *outline.Argument) bool {
		return runs(script, "sleep") && !containsAny(script.Text(), "until ", "while ", "for ")
	}, "command", "inline")
}

func cloudCallInProvisioner(b *outline.Block) int {
	return lineIf(b, func(command *outline.Argument) bool {
		return runs(command, "aws") && awsCreation.MatchString(command.Text())
	}, "command")
}

func hostKeyUnchecked(b *outline.Block) int {
	return lineIf(b, func(command *outline.Argument) bool {
		return containsAny(strings.ToLower(command.Text()), "stricthostkeychecking=no", "host_key_checking=false")
	}, "command")
}

func variableInCommand(b *outline.Block) int {
	if b.Type != "provisioner" {
		return 0
	}
	return lineIf(b, func(command *outline.Argument) bool {
		encoded := slices.Contains(command.Functions(), "base64encode")
		return command.Text() != "" && !encoded && slices.ContainsFunc(command.References(), isVariable)
	}, "command")
}

func triggerAlwaysChanges(b *outline.Block) int {
	return lineIf(b, func(trigger *outline.Argument) bool {
		return slices.ContainsFunc(trigger.Functions(), func(name string) bool {
			return name == "timestamp" || name == "plantimestamp" || name == "uuid"
		})
	}, "triggers_replace", "triggers", "keepers")
}

func winRMInClear(b *outline.Block) int {
	if b.Type != "connection" || !b.Arguments["type"].Is("winrm") {
		return 0
	}
	if https := b.Arguments["https"]; https == nil || https.Is("false") {
		return b.Line
	}
	return 0
}

var awsCreation = regexp.MustCompile(
	`\baws +(s3 +mb|ec2 +run-instances|\S+ +create-(bucket|queue|topic|role|user|function|table|security-group))\b`)

func runs(script *outline.Argument, program string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n;&|(", r) }
	return slices.Contains(strings.FieldsFunc(script.Text(), isSeparator), program)
}
