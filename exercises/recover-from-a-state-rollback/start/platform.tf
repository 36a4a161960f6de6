terraform {
  cloud {
    organization = "acme"

    workspaces {
      name = "shop"
    }
  }
}

(include aws.tf)

(include shop/load-balancer.tf)

(include shop/target-group-and-listener.tf)
