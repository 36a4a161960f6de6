(include aws-and-cloudinit.tf)

(include amazon-linux-ami.tf)

(include web-security-group.tf)
