(include aws.tf)

(include ubuntu-ami.tf)

variable "log_level" {
  description = "How much the API logs"
  type        = string
  default     = "warn"

  validation {
    condition     = contains(["error", "warn", "info", "debug"], var.log_level)
    error_message = "The level is error, warn, info or debug."
  }
}

resource "aws_security_group" "outbound" {
  name = "outbound-only"

  egress {
    from_port   = 0
    to_port     = 0
    protocol    = "-1"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "bastion" {
  ami                    = data.aws_ami.ubuntu.id
  instance_type          = "t3.micro"
  iam_instance_profile   = aws_iam_instance_profile.server.name
  vpc_security_group_ids = [aws_security_group.outbound.id]
  tags                   = { Role = "bastion" }
}
