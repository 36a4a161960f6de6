resource "aws_instance" "web" {
  ami           = data.aws_ami.ubuntu.id
  instance_type = "t3.micro"

  vpc_security_group_ids = [aws_security_group.web.id]

  user_data = <<-EOT
    #!/bin/bash
    set -e
    apt-get update
    apt-get install -y nginx
    echo "You found the server" > /var/www/html/index.html
  EOT
}

(include web-url.tf)
