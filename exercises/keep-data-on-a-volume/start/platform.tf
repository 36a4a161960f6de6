(include aws.tf)

(include amazon-linux-ami.tf)

(include web-security-group.tf)

data "aws_subnet" "app" {
  availability_zone = "us-east-1a"
  default_for_az    = true
}
