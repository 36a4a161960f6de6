(include aws.tf)

resource "aws_sqs_queue" "scan" {
  name = "uploads-to-scan"
}

resource "aws_ssm_parameter" "queue" {
  name  = "/uploads/queue"
  type  = "String"
  value = aws_sqs_queue.scan.url
}

resource "aws_s3_bucket" "uploads" {
  bucket = "acme-customer-uploads"
}

resource "aws_s3_bucket_versioning" "uploads" {
  bucket = aws_s3_bucket.uploads.id

  versioning_configuration {
    status = "Enabled"
  }
}
