package catalog

import "github.com/invaract/invaract-lint/contract"

// successorOf returns a dataset as a later contract has it: under its name, or else at its location. It is nil if it is gone.
func successorOf(old *contract.Dataset, now *contract.Contract) (successor *contract.Dataset) {
	for _, d := range now.Datasets() {
		switch {
		case d.Output != old.Output:
		case d.Name == old.Name:
			return d
		case d.Location == old.Location:
			successor = d
		}
	}
	return successor
}

// presentName follows a dataset through a rename. It does not lead to a dataset that was there before.
func presentName(name string, before, now *contract.Contract) string {
	if before == nil || before == now || datasetNamed(now, name) != nil {
		return name
	}
	old := datasetNamed(before, name)
	if old == nil {
		return name
	}
	if d := successorOf(old, now); d != nil && datasetNamed(before, d.Name) == nil {
		return d.Name
	}
	return name
}

func datasetNamed(c *contract.Contract, name string) *contract.Dataset {
	for _, d := range c.Datasets() {
		if d.Name == name {
			return d
		}
	}
	return nil
}
