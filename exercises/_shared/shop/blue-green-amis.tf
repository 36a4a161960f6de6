data "aws_ami" "blue" {
  owners     = ["self"]
  name_regex = "^shop-1\\.4\\.0$"
}

data "aws_ami" "green" {
  owners     = ["self"]
  name_regex = "^shop-1\\.5\\.0$"
}
