(include aws.tf)

(include web-security-group.tf)

# The platform team publishes a patched image every week.
data "aws_ami" "base" {
  most_recent = true
  owners      = ["self"]

  filter {
    name   = "name"
    values = ["base-*"]
  }
}
