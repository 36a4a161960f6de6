resource "aws_launch_template" "shop" {
  name_prefix            = "shop-"
  image_id               = data.aws_ami.shop.id
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
}
