package advice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/outline"
)

var resourceRules = []*Rule{
	{
		ID: "user-data-edit-restarts",
		Message: "An edit to this user data would restart the instance and not run. " +
			"Say what you want: `user_data_replace_on_change`, or `ignore_changes`.",
		block: userDataEditRestarts,
	},
	{
		ID: "secret-in-user-data",
		Message: "This seems to put a secret in user data, which any program on the instance can read and which state keeps in clear. " +
			"Fetch it at boot with an instance role.",
		block: secretInUserData,
	},
	{
		ID: "admin-port-open",
		Message: "This opens SSH, RDP or WinRM to the whole internet. " +
			"Allow only the addresses that need it, or use Session Manager.",
		block: adminPortOpen,
	},
	{
		ID:      "secret-in-source",
		Message: "A secret that is written here stays in version control for good. Take it from the environment or a secret store.",
		block:   secretInSource,
	},
	{
		ID:      "secret-not-sensitive",
		Message: "This variable sounds like a secret. Without `sensitive = true` its value can appear in plans and logs.",
		block:   secretNotSensitive,
	},
	{
		ID:      "variable-without-type",
		Message: "Without a `type`, a wrong value is found only where it is used, if at all.",
		block:   variableWithoutType,
	},
	{
		ID: "count-over-list",
		Message: "These instances are known by position, so removing an item from the middle changes all that follow. " +
			"`for_each` knows them by key.",
		block: countOverList,
	},
	{
		ID: "ignore-all-changes",
		Message: "With `ignore_changes = all`, neither drift nor your own edits reach a plan. " +
			"List only the arguments that something else owns.",
		block: ignoreAllChanges,
	},
	{
		ID: "module-not-pinned",
		Message: "The lock file does not record modules, so each fresh `init` takes whatever is newest. " +
			"Give a `version`, or a `?ref=` for Git.",
		block: moduleNotPinned,
	},
	{
		ID: "template-latest",
		Message: "`\"$Latest\"` never changes, so a new template version starts no instance refresh. " +
			"Refer to the template's `latest_version`.",
		block: templateLatest,
	},
	{
		ID:      "newest-own-image",
		Message: "This takes whichever of your images was built last, tested or not. Name the version that you mean to release.",
		block:   newestOwnImage,
	},
}

func userDataEditRestarts(b *outline.Block) int {
	if !isResource(b, "aws_instance") || b.Arguments["user_data_replace_on_change"] != nil {
		return 0
	}
	for _, lifecycle := range b.Nested("lifecycle") {
		if has(lifecycle, present, "ignore_changes", "replace_triggered_by") {
			return 0
		}
	}
	return lineIf(b, present, "user_data", "user_data_base64")
}

func secretInUserData(b *outline.Block) int {
	isSecret := func(name string) bool {
		return isVariable(name) && soundsSecret(name) || strings.HasPrefix(name, "random_password.")
	}
	return lineIf(b, func(script *outline.Argument) bool {
		return slices.ContainsFunc(script.References(), isSecret)
	}, "user_data", "user_data_base64")
}

func adminPortOpen(b *outline.Block) int {
	inbound := b.Type == "ingress" || isResource(b, "aws_vpc_security_group_ingress_rule") ||
		isResource(b, "aws_security_group_rule") && b.Arguments["type"].Is("ingress")
	if !inbound || !coversAdminPort(b) {
		return 0
	}
	return lineIf(b, holds("0.0.0.0/0", "::/0"), "cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6")
}

func secretInSource(b *outline.Block) int {
	return lineIf(b, literal, "password", "master_password", "secret_key", "token")
}

func secretNotSensitive(b *outline.Block) int {
	if b.Type != "variable" || !soundsSecret(b.Label(0)) || has(b, equals("true"), "sensitive", "ephemeral") {
		return 0
	}
	return b.Line
}

func variableWithoutType(b *outline.Block) int {
	if b.Type != "variable" || b.Arguments["type"] != nil {
		return 0
	}
	return b.Line
}

func countOverList(b *outline.Block) int {
	return lineIf(b, func(count *outline.Argument) bool {
		return slices.Contains(count.Functions(), "length") && slices.Contains(b.References(), "count.index") &&
			!namesWholeBlock(count.References())
	}, "count")
}

func ignoreAllChanges(b *outline.Block) int { return lineIf(b, equals("all"), "ignore_changes") }

func moduleNotPinned(b *outline.Block) int {
	if b.Type != "module" || b.Arguments["version"] != nil {
		return 0
	}
	return lineIf(b, func(source *outline.Argument) bool {
		text, _ := source.Constant()
		return text != "" && !strings.HasPrefix(text, ".") && !strings.Contains(text, "ref=")
	}, "source")
}

func templateLatest(b *outline.Block) int {
	if b.Type != "launch_template" {
		return 0
	}
	return lineIf(b, equals("$Latest"), "version")
}

func newestOwnImage(b *outline.Block) int {
	if b.Type != "data" || b.Label(0) != "aws_ami" || !has(b, holds("self"), "owners") {
		return 0
	}
	for _, filter := range b.Nested("filter") {
		if has(filter, holds("*"), "values") {
			return lineIf(b, equals("true"), "most_recent")
		}
	}
	return 0
}

// namesWholeBlock reports whether a resource, a data source or a module is referred to with no attribute.
// A count of those only follows that block's own count.
func namesWholeBlock(references []string) bool {
	return slices.ContainsFunc(references, func(name string) bool {
		root, rest, _ := strings.Cut(strings.TrimPrefix(name, "data."), ".")
		isBlock := rest != "" && !strings.Contains(rest, ".") && root != "var" && root != "local"
		return isBlock && !slices.ContainsFunc(references, func(other string) bool { return strings.HasPrefix(other, name+".") })
	})
}

func coversAdminPort(rule *outline.Block) bool {
	if has(rule, equals("-1"), "protocol", "ip_protocol") {
		return true
	}
	port := func(name string) int {
		text, _ := rule.Arguments[name].Constant()
		number, _ := strconv.Atoi(text) // a port that is not a constant covers nothing
		return number
	}
	return slices.ContainsFunc([]int{22, 3389, 5985, 5986}, func(admin int) bool {
		return rule.Arguments["from_port"] != nil && port("from_port") <= admin && admin <= port("to_port")
	})
}
