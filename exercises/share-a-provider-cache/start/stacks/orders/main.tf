(include aws.tf)

resource "aws_sqs_queue" "orders" {
  name = "orders"
}
