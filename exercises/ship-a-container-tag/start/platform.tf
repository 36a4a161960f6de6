(include aws.tf)

(include shop/load-balancer.tf)

(include shop/target-group-and-listener.tf)

data "aws_ami" "stock" {
  most_recent = true
  owners      = ["amazon"]

  filter {
    name   = "name"
    values = ["al2023-ami-2023.*-x86_64"]
  }
}

(include shop/release.tf)

(include shop/server-attachments.tf)
