package catalog

import "testing"

func TestLogFollowsAMoveWhoseDeletionComesLast(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.git("mv", "contracts", "moved")
	c.git("checkout", "HEAD", "--", "contracts")
	c.commit("Copy")
	c.commit("Other")
	c.git("rm", "-qr", "contracts")
	c.commit("Delete")
	c.expect("fares.fare", "Raise: column", started)
}

func TestLogFollowsAMoveWhoseDeletionComesFirst(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.git("rm", "-qr", "contracts")
	c.commit("Delete")
	c.commit("Other")
	c.git("checkout", "HEAD~2", "--", "contracts")
	c.git("mv", "contracts", "moved")
	c.commit("Add")
	c.expect("fares", "Add: schema", "Delete: schema", "Raise: column", "Start: schema")
}
