(include aws.tf)

(include shop/load-balancer.tf)

(include shop/target-group-and-listener.tf)

(include shop/release.tf)

(include shop/release-ami.tf)

(include shop/launch-template.tf)
