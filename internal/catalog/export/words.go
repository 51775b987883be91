// Package export writes the catalog's answers for a terminal, and in the formats of other tools.
package export

import (
	"encoding/json"
	"io"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// schemaVersion is that of every JSON object that is written here. Keys may be added within a version.
const schemaVersion = 1

func writeJSON(out io.Writer, object any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}

// ownedBy words a contract with its owner.
func ownedBy(c *catalog.Contract) string {
	if c.Owner() == "" {
		return c.ID
	}
	return c.ID + ", " + c.Owner()
}
