variable "servers" {
  description = "How many servers to run"
  type        = number
  default     = 2
}

resource "aws_lb_target_group_attachment" "web" {
  count = var.servers

  target_group_arn = aws_lb_target_group.shop.arn
  target_id        = aws_instance.web[count.index].id
}
