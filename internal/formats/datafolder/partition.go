package datafolder

import (
	"net/url"
	"regexp"
	"strings"
)

// NullValue is how a folder's name spells NULL. Spark writes an empty text like that too.
const NullValue = "__HIVE_DEFAULT_PARTITION__"

// Partition is a folder whose name is key=value.
type Partition struct {
	Key string
	// Spelled is the value as it stands in the name, with its escapes.
	Spelled string
}

// PartitionOf reads a folder's name.
func PartitionOf(name string) (p Partition, isPartition bool) {
	key, value, found := strings.Cut(name, "=")
	return Partition{Key: unescaped(key), Spelled: value}, found && key != ""
}

// IsNull reports whether the rows in the folder have no value for the key.
func (p Partition) IsNull() bool { return p.Spelled == NullValue || p.Spelled == "" }

// Value is the text that the name stands for.
func (p Partition) Value() string { return unescaped(p.Spelled) }

var escape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// unescaped undoes the %3A by which Spark writes a colon, and the like. A % that starts no escape is itself.
func unescaped(text string) string {
	return escape.ReplaceAllStringFunc(text, func(code string) string {
		plain, _ := url.PathUnescape(code) // the pattern lets only a valid escape through
		return plain
	})
}
