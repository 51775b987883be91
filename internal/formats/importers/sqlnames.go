package importers

import (
	"regexp"
	"slices"
	"strings"
)

// enclosedPlaceholder matches {{ x }}, ${x}, &{x}, {x}, $(x), %(x)s and <%= x %>.
const enclosedPlaceholder = `\$?\{\{[^\n]{0,200}?\}\}|[$&#@]?\{[^{}\n%#]{0,200}\}|\$\(\w+\)|%\(\w+\)s|<%[^\n]{0,200}?%>`

var (
	// placeholder also matches the forms that only their place in a name tells from SQL: <x>, %s, @x, $x, &x and :x.
	placeholder       = regexp.MustCompile(enclosedPlaceholder + `|<[\w-]+>|%s|\B[@$&:]+\w+@?`)
	placeholderOrDot  = regexp.MustCompile(enclosedPlaceholder + `|\.`)
	placeholderAtHead = regexp.MustCompile(`^(?:` + enclosedPlaceholder + `)`)
)

// name reads a dotted name, which has at least one part.
// It takes all that no space parts, since names hold hyphens, as BigQuery's do, and the marks of placeholders.
func (c *cursor) name() []string {
	if c.startsWith("identifier (") {
		c.next()
		expression, _ := c.group()
		return splitName(spellIdentifier(expression))
	}
	var text strings.Builder
	for {
		last := c.next()
		text.WriteString(last.text)
		following := c.peek()
		isGlued := following.glued && !following.is("(", ")", ",", ";", "=") && (last.kind != nameToken || following.kind != wordToken)
		if len(*c) == 0 || !isGlued && !last.is(".") && !following.is(".") {
			return splitName(text.String())
		}
	}
}

// spellIdentifier turns :catalog || '.gold.tides' into ${catalog}.gold.tides.
func spellIdentifier(expression cursor) string {
	var text strings.Builder
	for _, t := range expression {
		switch t.kind {
		case textToken, nameToken:
			text.WriteString(t.text)
		case wordToken:
			text.WriteString("${" + strings.Trim(t.text, "${}") + "}")
		case markToken:
		}
	}
	return text.String()
}

// splitName cuts at each dot that is outside a placeholder.
func splitName(text string) (parts []string) {
	start := 0
	for _, span := range placeholderOrDot.FindAllStringIndex(text, -1) {
		if text[span[0]] != '.' {
			continue
		}
		if span[0] > start { // SQL Server may leave out the schema, as in shop..orders
			parts = append(parts, text[start:span[0]])
		}
		start = span[1]
	}
	return append(parts, text[start:])
}

// settlePlaceholder leaves the location as it is written, and names the table by what is fixed.
func (im *importer) settlePlaceholder(t *table) {
	found := placeholder.FindString(t.location)
	if !im.callerLocates {
		im.warnOf("placeholder "+found, t.location, "the name has the placeholder %s, so write the real name in its location", found)
	}
	if !placeholder.MatchString(t.name) {
		return
	}
	t.name = strings.Trim(placeholder.ReplaceAllString(t.name, ""), "_- ")
	if t.name == "" {
		t.name = im.stem()
	}
	t.path = append(slices.Clone(t.path[:len(t.path)-1]), t.name)
}

// withoutPlaceholders returns the parts of a name that follow its last placeholder.
func withoutPlaceholders(name []string) []string {
	for len(name) > 1 && slices.ContainsFunc(name, placeholder.MatchString) {
		name = name[1:]
	}
	return name
}
