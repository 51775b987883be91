package odcs

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// harmlessServerKeys name or describe a server. Any other key may say where the data is.
var harmlessServerKeys = []string{"server", "id", "description", "environment", "roles", "tags", "authoritativeDefinitions"}

// sideEnvironments are those from which nobody is promised data.
var sideEnvironments = strings.Fields("dev development local sandbox ci test testing qa uat stage staging preprod")

// Server is what a contract says of one server, by key, less what is harmless.
type Server map[string]string

// Servers returns the server that gives the contract its locations, and each other that may hold the real data.
func Servers(root *node) (servers []Server) {
	list := root.Get("servers")
	chosen := mainServer(list.All)
	for n := range list.All {
		if n.Kind == yamldoc.Map && (n == chosen || !isSideServer(n)) {
			servers = append(servers, readServer(n))
		}
	}
	return servers
}

// chooseServer settles which server gives the contract its locations and its dialect.
func (c *converter) chooseServer() {
	servers := c.root.Get("servers")
	c.server = mainServer(c.Maps(servers))
	c.dialect = dialectOf(c.server)
	if c.server != nil && len(servers.Children) > 1 {
		c.omit(wholeContract, "the servers other than '%s'", c.server.Get("server"))
	}
}

// mainServer returns the first production server, or else the first. It is nil if there is none.
func mainServer(servers iter.Seq[*node]) (chosen *node) {
	for n := range servers {
		if chosen == nil || isProduction(n) && !isProduction(chosen) {
			chosen = n
		}
	}
	return chosen
}

func isProduction(server *node) bool {
	return strings.HasPrefix(strings.ToLower(server.Get("environment").String()), "prod")
}

func isSideServer(server *node) bool {
	environment := cmp.Or(server.Get("environment").String(), server.Get("server").String())
	return slices.Contains(sideEnvironments, strings.ToLower(environment))
}

func readServer(n *node) Server {
	server := Server{}
	for entry := range n.All {
		if entry.Kind != yamldoc.Null && !slices.Contains(harmlessServerKeys, entry.Key) {
			server[entry.Key] = unordered(entry)
		}
	}
	return server
}

// unordered returns a value as text that the order of its keys and items does not change.
func unordered(n *node) string {
	if n.Kind != yamldoc.Map && n.Kind != yamldoc.List {
		return n.Text
	}
	var parts []string
	for child := range n.All {
		switch {
		case n.Kind == yamldoc.List:
			parts = append(parts, unordered(child))
		case child.Key != "description":
			parts = append(parts, child.Key+": "+unordered(child))
		}
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ", ") + "}"
}
