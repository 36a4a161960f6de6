(include aws.tf)

(include ubuntu-ami.tf)
