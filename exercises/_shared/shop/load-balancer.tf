data "aws_vpc" "default" {
  default = true
}

data "aws_subnets" "default" {
  filter {
    name   = "default-for-az"
    values = ["true"]
  }
}

(include shop/security-group.tf)

resource "aws_lb" "shop" {
  name            = "shop"
  subnets         = data.aws_subnets.default.ids
  security_groups = [aws_security_group.web.id]
}

output "url" {
  value = "http://${aws_lb.shop.dns_name}"
}
