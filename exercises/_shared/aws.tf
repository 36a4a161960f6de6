terraform {
  (include aws-required-providers.tf)
}

(include aws-us-east-1.tf)
