variable "enable_blue" {
  type    = bool
  default = true
}

variable "enable_green" {
  type    = bool
  default = false
}

variable "green_percent" {
  description = "The share of requests that goes to green"
  type        = number
  default     = 0
}

resource "aws_instance" "blue" {
  count = var.enable_blue ? 2 : 0

  ami                    = data.aws_ami.blue.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_lb_target_group_attachment" "blue" {
  count = length(aws_instance.blue)

  target_group_arn = aws_lb_target_group.blue.arn
  target_id        = aws_instance.blue[count.index].id
}

resource "aws_instance" "green" {
  count = var.enable_green ? 2 : 0

  ami                    = data.aws_ami.green.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_lb_target_group_attachment" "green" {
  count = length(aws_instance.green)

  target_group_arn = aws_lb_target_group.green.arn
  target_id        = aws_instance.green[count.index].id
}

(include shop/weighted-listener.tf)
