(include aws.tf)

(include ubuntu-ami.tf)

(include web-security-group.tf)

# The bank's firewall allows this address. Changing it takes them six weeks.
resource "aws_eip" "bank" {
  domain = "vpc"

  lifecycle {
    prevent_destroy = true
  }
}
