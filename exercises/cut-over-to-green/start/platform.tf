(include aws.tf)

(include shop/load-balancer.tf)

(include shop/blue-green-target-groups.tf)

(include shop/blue-green-amis.tf)
