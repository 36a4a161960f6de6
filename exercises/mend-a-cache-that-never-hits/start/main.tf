(include aws.tf)

resource "aws_sqs_queue" "exports" {
  name = "exports"
}
