(include aws.tf)

(include web-security-group.tf)

# Amazon Linux with the AWS CLI and the orders service.
data "aws_ami" "orders" {
  owners = ["self"]

  filter {
    name   = "name"
    values = ["orders-1.0"]
  }
}

# The secret's name and ARN, without its value.
data "aws_secretsmanager_secret" "db" {
  name = "orders/db-password"
}

resource "aws_iam_role" "web" {
  name = "web"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "web" {
  name = "web"
  role = aws_iam_role.web.name
}
