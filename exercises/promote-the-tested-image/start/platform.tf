(include aws.tf)

(include shop/security-group.tf)
