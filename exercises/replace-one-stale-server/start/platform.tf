(include aws.tf)

(include ubuntu-ami.tf)

(include web-security-group.tf)
