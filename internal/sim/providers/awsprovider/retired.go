package awsprovider

// retired gives the major version that removed each argument that older articles still show.
// The provider's upgrade guides list them.
var retired = map[string]int{
	"aws_autoscaling_attachment.alb_target_group_arn":                 5,
	"aws_autoscaling_group.tags":                                      5,
	"aws_db_instance.name":                                            5,
	"aws_ecs_cluster.capacity_providers":                              5,
	"aws_ecs_cluster.default_capacity_provider_strategy":              5,
	"aws_elasticache_replication_group.availability_zones":            5,
	"aws_elasticache_replication_group.number_cache_clusters":         5,
	"aws_elasticache_replication_group.replication_group_description": 5,
	"aws_route.instance_id":                                           5,
	"aws_vpc.enable_classiclink":                                      5,
	"aws_vpc.enable_classiclink_dns_support":                          5,

	"aws_api_gateway_deployment.canary_settings":        6,
	"aws_api_gateway_deployment.stage_description":      6,
	"aws_api_gateway_deployment.stage_name":             6,
	"aws_eip.vpc":                                       6,
	"aws_eks_addon.resolve_conflicts":                   6,
	"aws_flow_log.log_group_name":                       6,
	"aws_instance.cpu_core_count":                       6,
	"aws_instance.cpu_threads_per_core":                 6,
	"aws_launch_template.elastic_gpu_specifications":    6,
	"aws_launch_template.elastic_inference_accelerator": 6,
}
