(include aws.tf)

resource "aws_security_group" "jump" {
  name = "jump-${var.environment}"

  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = var.admin_cidrs
  }
}

resource "aws_instance" "jump" {
  ami                    = "ami-1812c061"
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.jump.id]

  root_block_device {
    volume_size = var.disk_gb
  }

  tags = {
    Name = "jump-${var.environment}"
  }
}
