package awsprovider

import "maps"

// retiredOfUnmodelled is awsType.retired for the types that have no awsType. The provider's upgrade guides list them all.
var retiredOfUnmodelled = map[string]map[string]int{
	"aws_api_gateway_deployment": {"canary_settings": 6, "stage_description": 6, "stage_name": 6},
	"aws_ecs_cluster":            {"capacity_providers": 5, "default_capacity_provider_strategy": 5},
	"aws_eks_addon":              {"resolve_conflicts": 6},
	"aws_elasticache_replication_group": {
		"availability_zones":            5,
		"number_cache_clusters":         5,
		"replication_group_description": 5,
	},
	"aws_flow_log": {"log_group_name": 6},
}

var retired = retiredArguments(awsTypes)

func retiredArguments(types []awsType) map[string]map[string]int {
	byType := maps.Clone(retiredOfUnmodelled)
	for _, t := range types {
		if t.retired != nil {
			byType[t.name] = t.retired
		}
	}
	return byType
}
