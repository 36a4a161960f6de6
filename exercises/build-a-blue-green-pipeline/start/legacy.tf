(include ubuntu-ami.tf)

resource "aws_security_group" "ssh" {
  count = var.keep_legacy ? 1 : 0

  name = "shop-ssh"

  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "legacy" {
  count = var.keep_legacy ? 1 : 0

  ami                    = data.aws_ami.ubuntu.id
  instance_type          = "t3.micro"
  key_name               = "deploy"
  vpc_security_group_ids = [aws_security_group.web.id, aws_security_group.ssh[0].id]

  # The key was on one laptop, and no runner has it: this server cannot be built again.
  connection {
    host        = self.public_ip
    user        = "ubuntu"
    private_key = try(file(pathexpand("~/.ssh/deploy")), null)
  }

  provisioner "remote-exec" {
    inline = [
      "set -e",
      "sudo apt-get update && sudo apt-get install -y nginx",
      "echo legacy | sudo tee /var/www/html/index.html",
      "echo ok | sudo tee /var/www/html/health",
    ]
  }
}

resource "aws_lb_target_group_attachment" "legacy" {
  count = length(aws_instance.legacy)

  target_group_arn = aws_lb_target_group.side["legacy"].arn
  target_id        = aws_instance.legacy[count.index].id
}
