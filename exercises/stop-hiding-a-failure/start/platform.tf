(include aws.tf)

(include ubuntu-ami.tf)

(include deploy-key.tf)

(include web-and-ssh-security-group.tf)

(include web-url.tf)
