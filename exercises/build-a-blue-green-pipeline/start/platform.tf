terraform {
  backend "s3" {
    bucket       = "acme-terraform-state"
    key          = "shop.tfstate"
    region       = "us-east-1"
    use_lockfile = true
  }
}

(include aws.tf)

(include shop/load-balancer.tf)

resource "aws_lb_target_group" "side" {
  for_each = toset(["legacy", "blue", "green"])

  name                 = "shop-${each.key}"
  port                 = 80
  protocol             = "HTTP"
  vpc_id               = data.aws_vpc.default.id
  deregistration_delay = 30

  health_check {
    path                = "/health"
    interval            = 10
    healthy_threshold   = 2
    unhealthy_threshold = 2
  }
}
