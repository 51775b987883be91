package odcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

var (
	// convertedKeys are the top-level keys that do not become extensions.
	convertedKeys = strings.Fields("apiVersion kind id version status schema servers customProperties")
	// jobKeys are those for which ODCS has no place. A job's contract gives them in Invaract's own form.
	jobKeys = []string{"inputs", "rules"}
)

// setExtensions gives the converted contract its extensions, and the inputs and rules that stand among them.
func (c *converter) setExtensions(converted *node) {
	extensions := yamldoc.NewMap().At(cmp.Or(c.root.Get("customProperties"), c.root))
	for n := range c.root.All {
		if !slices.Contains(convertedKeys, n.Key) {
			extensions.Set(n.Key, n)
		}
	}
	team := c.root.Get("team")
	if extensions.Get("owner") == nil {
		extensions.Set("owner", owningMember(team))
	}
	extensions.Set("owner", team.Get("name"))
	for n := range c.customProperties(c.root).All {
		extensions.Set(n.Key, n)
	}
	converted.Set("extensions", extensions)

	settings := extensions.Get("invaractLint")
	if settings == nil {
		return
	}
	for _, key := range jobKeys {
		converted.Set(key, settings.Get(key))
	}
	isJobKey := func(child node) bool { return slices.Contains(jobKeys, child.Key) }
	settings.Children = slices.DeleteFunc(slices.Clone(settings.Children), isJobKey)
}

// owningMember returns the name of the first member who has an owner's role and has not left, or nil.
func owningMember(team *node) *node {
	for member := range cmp.Or(team.Get("members"), team).All {
		isOwner := strings.Contains(strings.ToLower(member.Get("role").String()), "owner")
		name := cmp.Or(member.Get("username"), member.Get("name"))
		if isOwner && name != nil && member.Get("dateOut") == nil {
			return name
		}
	}
	return nil
}

// customProperties returns those of a node as a map.
func (c *converter) customProperties(n *node) *node {
	list := n.Get("customProperties")
	all := yamldoc.NewMap().At(cmp.Or(list, n))
	for entry := range c.Maps(list) {
		all.Set(entry.Get("property").String(), entry.Get("value"))
	}
	return all
}
