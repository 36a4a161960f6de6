(include aws-and-cloudinit.tf)

(include ubuntu-ami.tf)

(include web-security-group.tf)
