# The security team applies this folder.
(include aws.tf)

resource "aws_iam_openid_connect_provider" "github" {
  url            = "https://token.actions.githubusercontent.com"
  client_id_list = ["sts.amazonaws.com"]
}

locals {
  roles = {
    plan = {
      subject = "repo:acme/infrastructure:ref:refs/heads/main"
      policy  = "ReadOnlyAccess"
    }
    apply = {
      subject = "repo:acme/infrastructure:environment:production"
      policy  = "PowerUserAccess"
    }
  }
}

resource "aws_iam_role" "terraform" {
  for_each = local.roles

  name = "terraform-${each.key}"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = aws_iam_openid_connect_provider.github.arn }
      Condition = {
        StringEquals = {
          "token.actions.githubusercontent.com:aud" = "sts.amazonaws.com"
          "token.actions.githubusercontent.com:sub" = each.value.subject
        }
      }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "terraform" {
  for_each = local.roles

  role       = aws_iam_role.terraform[each.key].name
  policy_arn = "arn:aws:iam::aws:policy/${each.value.policy}"
}

resource "aws_iam_role_policy" "lock" {
  name = "state-lock"
  role = aws_iam_role.terraform["plan"].name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["s3:PutObject", "s3:DeleteObject"]
      Resource = "arn:aws:s3:::acme-terraform-state/reports.tfstate.tflock"
    }]
  })
}
