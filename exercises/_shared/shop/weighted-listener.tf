resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.shop.arn
  port              = 80

  default_action {
    type = "forward"

    forward {
      target_group {
        arn    = aws_lb_target_group.blue.arn
        weight = 100 - var.green_percent
      }

      target_group {
        arn    = aws_lb_target_group.green.arn
        weight = var.green_percent
      }
    }
  }
}
