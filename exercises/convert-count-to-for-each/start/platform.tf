(include aws.tf)

variable "subnets" {
  type = list(object({
    name = string
    cidr = string
  }))
  default = [
    { name = "web", cidr = "10.0.0.0/24" },
    { name = "batch", cidr = "10.0.1.0/24" },
    { name = "data", cidr = "10.0.2.0/24" },
  ]
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
