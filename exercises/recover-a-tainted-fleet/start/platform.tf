(include aws.tf)

(include ubuntu-ami.tf)

(include deploy-key.tf)

(include web-and-ssh-security-group.tf)

output "urls" {
  value = { for name, server in aws_instance.site : name => "http://${server.public_ip}" }
}
