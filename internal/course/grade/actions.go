package grade

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

func actionName(action engine.Action) string {
	if action.IsReplace() {
		return "replace"
	}
	return string(action)
}

// combine gives the sum of two actions on one address.
func combine(earlier, later string) string {
	switch {
	case earlier == "" || earlier == "no-op":
		return later
	case later == "no-op", later == "update" && (earlier == "create" || earlier == "replace"):
		return earlier
	case earlier == "delete" && later == "create":
		return "replace"
	}
	return later
}

// actionsOf gives each address's planned action. Where a step applied a plan, those that it only made are left out.
func actionsOf(records []command.Record) map[string]string {
	applied := slices.ContainsFunc(records, func(record command.Record) bool { return record.Applied })
	actions := map[string]string{}
	for _, record := range records {
		if record.Plan == nil || applied && !record.Applied {
			continue
		}
		for _, change := range record.Plan.Changes {
			if address := change.Addr.String(); change.Deposed == "" {
				actions[address] = combine(actions[address], actionName(change.Action))
			}
		}
	}
	return actions
}

// appliedBy gives the action of each address for which an operation was started.
func appliedBy(records []command.Record) map[string]string {
	planned := actionsOf(records)
	applied := map[string]string{}
	for _, record := range records {
		for _, operation := range record.Operations {
			address := operation.Addr.String()
			applied[address] = cmp.Or(planned[address], string(operation.Action))
		}
	}
	return applied
}

func changesOf(result lab.Result) []verdict.Change {
	events := map[string][]string{}
	for _, event := range result.Events {
		kind := event.Kind
		if event.Failed {
			kind += " failed"
		}
		if !slices.Contains([]string{"create", "update", "delete", "read"}, kind) {
			events[event.Address] = append(events[event.Address], kind)
		}
	}
	var changes []verdict.Change
	actions := actionsOf(result.Terraform)
	applied := appliedBy(result.Terraform)
	for _, address := range slices.Sorted(maps.Keys(actions)) {
		if action := actions[address]; action != "no-op" {
			onlyPlanned := applied[address] == "" && action != "read" && action != "forget"
			changes = append(changes, verdict.Change{
				Address:     address,
				Action:      action,
				Events:      slices.Compact(events[address]),
				OnlyPlanned: onlyPlanned,
			})
		}
	}
	return changes
}
