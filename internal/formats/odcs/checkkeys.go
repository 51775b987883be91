package odcs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

// keyChecker holds a document to the keys of the standard.
type keyChecker struct {
	*yamldoc.Reader
	// isStrict is unset for v3.0, in which a server or a rule may have the keys of any type.
	isStrict bool
}

// checkKeys warns of each key, at any level, that ODCS does not have where it stands.
func checkKeys(r *yamldoc.Reader, root *node) {
	isStrict := !strings.HasPrefix(root.Get("apiVersion").String(), "v3.0")
	keyChecker{r, isStrict}.check(root, contractShape)
}

// check takes a map of the shape, or a list of such maps.
func (k keyChecker) check(n *node, s *shape) {
	if n.Kind == yamldoc.List {
		if s == teamShape { // v3.0 lists the members alone
			s = memberShape
		}
		for item := range n.All {
			k.check(item, s)
		}
		return
	}
	for entry := range n.All {
		switch {
		case !s.has(entry.Key):
			k.warnOfStranger(entry, s)
		case s == mapShape:
			k.check(entry, propertyShape)
		case shapesByKey[entry.Key] != nil:
			k.check(entry, shapesByKey[entry.Key])
		}
	}
	switch s {
	case propertyShape:
		k.checkProperty(n)
	case ruleShape:
		k.checkRule(n)
	case serverShape:
		k.checkServer(n)
	case memberShape:
		k.warnOfOlderKey(n.Get("comment"), "Write 'description'.")
	}
}

// warnOfStranger takes a key that the shape lacks.
func (k keyChecker) warnOfStranger(entry *node, s *shape) {
	isOpen := s == descriptionShape || s == argumentsShape
	if isOpen && suggest.Nearest(entry.Key, s.keys) == "" {
		return
	}
	var homes []string
	for _, other := range allShapes {
		if other.has(entry.Key) {
			homes = append(homes, other.noun)
		}
	}
	if homes == nil {
		k.Add(report.UnknownKey, entry, fmt.Sprintf("unknown key '%s'", entry.Key), fixForUnknown(entry, s))
		return
	}
	const mostHomes = 3
	slices.Sort(homes)
	message := fmt.Sprintf("ODCS has no '%s' in %s", entry.Key, s.noun)
	fix := fmt.Sprintf("Move it to %s, or make it a custom property.", strings.Join(homes[:min(len(homes), mostHomes)], " or "))
	k.Add(report.ODCSMisplacedKey, entry, message, fix)
}

func fixForUnknown(entry *node, s *shape) string {
	if entry.Kind == yamldoc.Null && strings.ContainsAny(entry.Key, " :") {
		return "Inside { }, quote text that holds a comma, and put a space after each colon."
	}
	if suggest.Nearest(entry.Key, s.keys) == "" {
		return "Remove it, or make it a custom property."
	}
	return suggest.Fix(entry.Key, s.keys)
}

func (k keyChecker) checkProperty(property *node) {
	logicalType := property.Get("logicalType")
	k.checkType(logicalType, contentsByType)
	k.checkKeysOfType(property, logicalType.String(), contentsByType)
	k.checkKeysOfType(property.Get("logicalTypeOptions"), logicalType.String(), optionsByType)
}

func (k keyChecker) checkRule(rule *node) {
	k.checkType(rule.Get("type"), ruleKeysByType)
	if !k.isStrict {
		return
	}
	ruleType := cmp.Or(rule.Get("type").String(), "library")
	isBare := cmp.Or(rule.Get("type"), rule.Get("metric"), rule.Get("rule")) == nil
	// A metric brings the library's keys with it, whatever the type.
	if !isBare && (rule.Get("metric") == nil || ruleType == "library") {
		k.checkKeysOfType(rule, ruleType, ruleKeysByType)
	}
	for entry := range rule.All {
		if isBare && ruleKeysByType.denies("text", entry.Key) {
			message := fmt.Sprintf("ODCS has no '%s' in a rule without a metric or a type", entry.Key)
			k.Add(report.ODCSMisplacedKey, entry, message, "Give the rule a 'metric' or a 'type'.")
		}
	}
	if rule.Get("metric") == nil {
		k.warnOfOlderKey(rule.Get("rule"), "Write 'metric'.")
	}
	k.warnOfOlderKey(rule.Get("validValues"), "Write the metric invalidValues, with the list under 'arguments'.")
}

// warnOfOlderKey takes a key, or nil, that only v3.0 has in its place.
func (k keyChecker) warnOfOlderKey(entry *node, fix string) {
	if entry != nil && k.isStrict {
		k.Add(report.ODCSMisplacedKey, entry, fmt.Sprintf("ODCS has had no '%s' here since v3.1", entry.Key), fix)
	}
}

func (k keyChecker) checkServer(server *node) {
	k.checkType(server.Get("type"), serverKeysByType)
	if k.isStrict {
		k.checkKeysOfType(server, server.Get("type").String(), serverKeysByType)
	}
}

// checkType warns of a type that is not in the table.
func (k keyChecker) checkType(n *node, table typedKeys) {
	if _, isKnown := table.byType[n.String()]; n == nil || isKnown || hasVariable(n) {
		return
	}
	message := fmt.Sprintf("ODCS has no %s %s", n.Key, yamldoc.Describe(n))
	k.Add(report.UnknownValue, n, message, suggest.Fix(n.Text, slices.Sorted(maps.Keys(table.byType))))
}

// checkKeysOfType warns of each key that goes only with other types.
func (k keyChecker) checkKeysOfType(n *node, typeName string, table typedKeys) {
	for entry := range n.All {
		if table.denies(typeName, entry.Key) {
			message := fmt.Sprintf("ODCS has no '%s' for the type %s", entry.Key, typeName)
			k.Add(report.ODCSMisplacedKey, entry, message, "Change the type, or remove the key.")
		}
	}
}
