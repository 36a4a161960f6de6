(include aws.tf)

variable "subnets" {
  type = map(object({
    cidr   = string
    public = bool
  }))
  default = {
    web-a = { cidr = "10.0.0.0/24", public = true }
    web-b = { cidr = "10.0.1.0/24", public = true }
    db-a  = { cidr = "10.0.10.0/24", public = false }
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}
