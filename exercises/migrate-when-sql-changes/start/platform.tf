(include aws.tf)

variable "db_password" {
  description = "The password of the database's owner"
  type        = string
  sensitive   = true
}

resource "aws_security_group" "db" {
  name = "shop-db"

  ingress {
    description = "PostgreSQL, from the VPN"
    from_port   = 5432
    to_port     = 5432
    protocol    = "tcp"
    cidr_blocks = ["10.255.0.0/16"]
  }
}
