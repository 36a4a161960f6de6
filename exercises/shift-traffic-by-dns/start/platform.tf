(include aws.tf)

(include shop/security-group.tf)

(include shop/blue-green-amis.tf)

resource "aws_instance" "blue" {
  ami                    = data.aws_ami.blue.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_instance" "green" {
  ami                    = data.aws_ami.green.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_route53_zone" "shop" {
  name = "shop.test"
}

variable "green_percent" {
  description = "The share of requests that goes to green"
  type        = number
  default     = 0
}
