(include aws.tf)

(include ubuntu-ami.tf)

(include deploy-key.tf)

(include runner-cidr.tf)

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}
