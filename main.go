// Command invaract-lint guards a Git repository of data contracts.
package main

import (
	"os"

	"github.com/invaract/invaract-lint/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
