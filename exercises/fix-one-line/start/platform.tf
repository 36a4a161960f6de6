(include aws.tf)

# Finds the newest Ubuntu 24.04 image.
(include ubuntu-ami.tf)

# A firewall: web requests may come in, and anything may go out.
(include web-security-group.tf)

(include web-url.tf)
