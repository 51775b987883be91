package cli

import "github.com/invaract/invaract-lint/internal/schemas"

type schemaCommand struct {
	Kind string `arg:"" enum:"contract,policy,config,plan,report" help:"contract, policy, config, plan or report."`
}

func (c *schemaCommand) Run(a *app) error {
	_, err := a.stdout.Write(schemas.For(c.Kind))
	return err
}
