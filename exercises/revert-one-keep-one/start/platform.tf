(include aws.tf)

output "instance_id" {
  value = aws_instance.checkout.id
}

output "group_id" {
  value = aws_security_group.checkout.id
}
