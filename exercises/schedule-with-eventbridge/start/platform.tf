(include aws.tf)

resource "aws_iam_role" "purge" {
  name = "purge"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_lambda_function" "purge" {
  function_name = "purge"
  role          = aws_iam_role.purge.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.us-east-1.amazonaws.com/purge:1.4"
}
