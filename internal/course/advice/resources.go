package advice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/outline"
)

var resourceRules = []*Rule{
	{
		ID: "user-data-edit-restarts", Lesson: "changing-user-data",
		Message: "An edit to this user data would restart the instance and not run. Say what you want: `user_data_replace_on_change`, or `ignore_changes`.",
		block: func(b *outline.Block) int {
			decided := b.Arguments["user_data_replace_on_change"] != nil || slices.ContainsFunc(b.Nested("lifecycle"), func(l *outline.Block) bool {
				return lineIf(l, present, "ignore_changes", "replace_triggered_by") > 0
			})
			return only(isResource(b, "aws_instance") && !decided, lineIf(b, present, "user_data", "user_data_base64"))
		},
	},
	{
		ID: "secret-in-user-data", Lesson: "keep-it-thin",
		Message: "This seems to put a secret in user data, which any program on the instance can read and which state keeps in clear. Fetch it at boot with an instance role.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(script *outline.Argument) bool {
				return slices.ContainsFunc(script.References(), func(name string) bool {
					return strings.HasPrefix(name, "var.") && soundsSecret(name) || strings.HasPrefix(name, "random_password.")
				})
			}, "user_data", "user_data_base64")
		},
	},
	{
		ID: "admin-port-open", Lesson: "remote-exec-and-connection",
		Message: "This opens SSH, RDP or WinRM to the whole internet. Allow only the addresses that need it, or use Session Manager.",
		block: func(b *outline.Block) int {
			inbound := b.Type == "ingress" || isResource(b, "aws_vpc_security_group_ingress_rule") ||
				isResource(b, "aws_security_group_rule") && b.Arguments["type"].Is("ingress")
			if !inbound || !coversAdminPort(b) {
				return 0
			}
			return lineIf(b, holds("0.0.0.0/0", "::/0"), "cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6")
		},
	},
	{
		ID: "secret-in-source", Lesson: "pipeline-credentials",
		Message: "A secret that is written here stays in version control for good. Take it from the environment or a secret store.",
		block: func(b *outline.Block) int {
			return lineIf(b, literal, "password", "master_password", "secret_key", "token")
		},
	},
	{
		ID: "secret-not-sensitive", Lesson: "variables-locals-outputs",
		Message: "This variable sounds like a secret. Without `sensitive = true` its value can appear in plans and logs.",
		block: func(b *outline.Block) int {
			return only(b.Type == "variable" && soundsSecret(b.Label(0)) && lineIf(b, equals("true"), "sensitive", "ephemeral") == 0, b.Line)
		},
	},
	{
		ID: "variable-without-type", Lesson: "variables-locals-outputs",
		Message: "Without a `type`, a wrong value is found only where it is used, if at all.",
		block:   func(b *outline.Block) int { return only(b.Type == "variable" && b.Arguments["type"] == nil, b.Line) },
	},
	{
		ID: "count-over-list", Lesson: "count-for-each-dynamic",
		Message: "These instances are known by position, so removing an item from the middle changes all that follow. `for_each` knows them by key.",
		block: func(b *outline.Block) int {
			return lineIf(b, func(count *outline.Argument) bool {
				return slices.Contains(count.Functions(), "length") && slices.Contains(b.References(), "count.index") &&
					!namesWholeBlock(count.References())
			}, "count")
		},
	},
	{
		ID: "ignore-all-changes", Lesson: "state-and-drift",
		Message: "With `ignore_changes = all`, neither drift nor your own edits reach a plan. List only the arguments that something else owns.",
		block:   func(b *outline.Block) int { return lineIf(b, equals("all"), "ignore_changes") },
	},
	{
		ID: "module-not-pinned", Lesson: "versions-and-the-lock-file",
		Message: "The lock file does not record modules, so each fresh `init` takes whatever is newest. Give a `version`, or a `?ref=` for Git.",
		block: func(b *outline.Block) int {
			return only(b.Type == "module" && b.Arguments["version"] == nil, lineIf(b, func(source *outline.Argument) bool {
				text, _ := source.Constant()
				return text != "" && !strings.HasPrefix(text, ".") && !strings.Contains(text, "ref=")
			}, "source"))
		},
	},
	{
		ID: "template-latest", Lesson: "rolling-replacement",
		Message: "`\"$Latest\"` never changes, so a new template version starts no instance refresh. Refer to the template's `latest_version`.",
		block: func(b *outline.Block) int {
			return only(b.Type == "launch_template", lineIf(b, equals("$Latest"), "version"))
		},
	},
	{
		ID: "newest-own-image", Lesson: "promotion",
		Message: "This takes whichever of your images was built last, tested or not. Name the version that you mean to release.",
		block: func(b *outline.Block) int {
			newest := b.Type == "data" && b.Label(0) == "aws_ami" && lineIf(b, holds("self"), "owners") > 0 &&
				slices.ContainsFunc(b.Nested("filter"), func(filter *outline.Block) bool { return lineIf(filter, holds("*"), "values") > 0 })
			return only(newest, lineIf(b, equals("true"), "most_recent"))
		},
	},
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
	if lineIf(rule, equals("-1"), "protocol", "ip_protocol") > 0 {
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
