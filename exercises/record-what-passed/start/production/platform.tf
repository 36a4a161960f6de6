(include aws.tf)

(include shop/security-group.tf)

(include web-url.tf)
