(include aws.tf)

(include ubuntu-ami.tf)

(include amazon-linux-ami.tf)

(include deploy-key.tf)

(include ssh-security-group.tf)
