(include aws.tf)
