data "aws_ami" "shop" {
  owners = ["self"]

  filter {
    name   = "name"
    values = ["shop-${var.release}"]
  }
}
