(include aws.tf)

variable "web_count" {
  description = "How many web servers to run"
  type        = number
  default     = 2
}

(include ubuntu-ami.tf)

data "aws_ami" "amazon_linux" {
  most_recent = true
  owners      = ["amazon"]

  filter {
    name   = "name"
    values = ["al2023-ami-2023*-x86_64"]
  }
}

variable "public_key" {
  description = "The public half of the runner's SSH key"
  type        = string
}

resource "aws_key_pair" "deploy" {
  key_name   = "deploy"
  public_key = var.public_key
}

resource "aws_security_group" "ssh" {
  name = "ssh"

  ingress {
    description = "SSH, from the runner"
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["192.0.2.9/32"]
  }

  egress {
    from_port   = 0
    to_port     = 0
    protocol    = "-1"
    cidr_blocks = ["0.0.0.0/0"]
  }
}
