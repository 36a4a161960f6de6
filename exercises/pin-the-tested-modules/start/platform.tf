(include aws.tf)

output "url" {
  value = module.shop.url
}
