// Command tfdojo teaches how Terraform behaves in production.
package main

import (
	"os"

	"github.com/tfdojo/tfdojo/internal/app/cli"
)

func main() { os.Exit(cli.Main()) }
