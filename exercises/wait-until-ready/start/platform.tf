(include aws.tf)

(include amazon-linux-ami.tf)

(include web-security-group.tf)
