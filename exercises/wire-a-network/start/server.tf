(include aws.tf)

# An image with the shop already installed.
data "aws_ami" "shop" {
  owners = ["self"]

  filter {
    name   = "name"
    values = ["shop-1.0"]
  }
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id

  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "shop" {
  ami                    = data.aws_ami.shop.id
  instance_type          = "t3.micro"
  subnet_id              = aws_subnet.public.id
  vpc_security_group_ids = [aws_security_group.web.id]
}

output "url" {
  value = "http://${aws_instance.shop.public_ip}"
}
