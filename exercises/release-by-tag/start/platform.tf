(include tfe.tf)
