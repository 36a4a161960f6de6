resource "aws_security_group" "ssh" {
  name = "ssh"

  ingress {
    description = "SSH from the computer that runs Terraform"
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["192.0.2.9/32"]
  }
}
