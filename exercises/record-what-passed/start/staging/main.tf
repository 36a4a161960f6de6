(include aws.tf)

(include shop/security-group.tf)

data "aws_ami" "newest" {
  owners      = ["self"]
  most_recent = true

  filter {
    name   = "name"
    values = ["shop-*"]
  }
}

resource "aws_instance" "web" {
  ami                    = data.aws_ami.newest.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}

output "image" {
  value = aws_instance.web.ami
}

(include web-url.tf)
