package git

import (
	"cmp"
	"slices"
	"strings"
)

var withoutRefPrefixes = strings.NewReplacer("refs/heads/", "", "refs/tags/", "")

func (c *call) push() int {
	if remote := c.operand(0, "origin"); remote != "origin" {
		return c.fatal("'%s' does not appear to be a git repository", remote)
	}
	specs := slices.Clone(c.laterOperands())
	if c.Has("tags") {
		specs = append(specs, sortedKeys(c.Tags)...)
	} else if len(specs) == 0 {
		specs = []string{"HEAD"}
	}
	status := 0
	for _, spec := range specs {
		source, target, _ := strings.Cut(withoutRefPrefixes.Replace(spec), ":")
		target = cmp.Or(target, strings.Replace(source, "HEAD", c.Branch(), 1))
		update := Update{Branch: target, Before: c.Origin.Branches[target], After: c.Resolve(source)}
		if c.Tags[source] != "" {
			update = Update{Tag: target, Before: c.Origin.Tags[target], After: c.Tags[source]}
		}
		if c.Has("d") || source == "" {
			update.After = ""
		} else if update.After == "" || !validName(target) {
			c.p.Errorf("error: src refspec %s does not match any", spec)
			return 1
		}
		sent := c.send(update)
		status = max(status, sent)
	}
	return status
}

func (c *call) send(update Update) int {
	name := update.Branch
	refs := &c.Origin.Branches
	kind := "branch"
	if update.Tag != "" {
		name = update.Tag
		refs = &c.Origin.Tags
		kind = "tag"
	}
	if update.Before == update.After {
		c.say("Everything up-to-date")
		return 0
	}
	refusal := c.refusal(update)
	switch {
	case refusal != "":
		c.p.Errorf(" ! [rejected]        %s -> %s (%s)\nerror: failed to push some refs to 'origin'", name, name, refusal)
		return 1
	case update.After == "":
		delete(*refs, name)
		c.say(" - [deleted]         %s", name)
		return 0
	case update.Before == "":
		c.say(" * [new %s]      %s -> %s", kind, name, name)
	default:
		c.say("   %s..%s  %s -> %s", Short(update.Before), Short(update.After), name, name)
	}
	put(refs, name, update.After)
	c.Pushed(update)
	return 0
}

// refusal says why origin rejects an update, or "".
func (c *call) refusal(update Update) string {
	if reason := c.Refuse(update); reason != "" {
		return reason
	}
	switch {
	case c.Has("f") || update.Before == "" || update.After == "":
		return ""
	case update.Tag != "":
		return "already exists"
	case c.Origin.MergeBase(update.Before, update.After) != update.Before:
		return "non-fast-forward: origin has commits that you lack; git pull first"
	}
	return ""
}
